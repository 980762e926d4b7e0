<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.reactor</groupId>
    <artifactId>io.reactor.parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>io.reactor.native.macos</artifactId>
  <description>The kqueue transport</description>

  <properties>
    <!-- The ABI test reads the offsets in socket addresses, and the names of functions. -->
    <test.jvmFlags>--enable-native-access=io.reactor.natives.posix --add-opens io.reactor.natives.posix/io.reactor.natives.posix=io.reactor.natives.macos</test.jvmFlags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.reactor</groupId>
      <artifactId>io.reactor.native.posix</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
