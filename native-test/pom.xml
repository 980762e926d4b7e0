<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.reactor</groupId>
    <artifactId>io.reactor.parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>native-test</artifactId>
  <description>The contract that every transport keeps</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <test.compilerFlag>-XX:+TieredCompilation</test.compilerFlag>
    <!-- Tests read the constants of the OpenSSL engine, and its count of live connections. -->
    <test.jvmFlags>${test.compilerFlag} -Xmx512m --enable-native-access=io.reactor.natives.posix,io.reactor.natives.test --add-opens io.reactor.natives.openssl/io.reactor.natives.openssl=io.reactor.natives.test</test.jvmFlags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.reactor</groupId>
      <artifactId>io.reactor.native.linux</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.reactor</groupId>
      <artifactId>io.reactor.native.macos</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.reactor</groupId>
      <artifactId>io.reactor.codec</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.reactor</groupId>
      <artifactId>io.reactor.http</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.reactor</groupId>
      <artifactId>io.reactor.tls</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.reactor</groupId>
      <artifactId>io.reactor.native.openssl</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Most of the time here goes into waiting for timeouts. -->
          <forkCount>2</forkCount>
          <systemPropertyVariables>
            <test.classes>${project.build.testOutputDirectory}</test.classes>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
