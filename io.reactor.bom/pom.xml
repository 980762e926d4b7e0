<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, or importing this would also pin the versions of what our tests and examples use. -->
  <groupId>io.reactor</groupId>
  <artifactId>io.reactor.bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The versions of io.reactor's artifacts</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.reactor</groupId>
        <artifactId>io.reactor.base</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.reactor</groupId>
        <artifactId>io.reactor.buffer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.reactor</groupId>
        <artifactId>io.reactor.channel</artifactId>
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
        <artifactId>io.reactor.native.openssl</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.reactor</groupId>
        <artifactId>io.reactor.native.posix</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.reactor</groupId>
        <artifactId>io.reactor.tls</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.2.0</version>
      </plugin>
    </plugins>
  </build>
</project>
