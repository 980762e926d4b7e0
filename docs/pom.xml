<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.reactor</groupId>
    <artifactId>io.reactor.parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>docs</artifactId>
  <description>Tests of the manual's code, figures and links</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <!-- It would warn that there are no main classes. -->
    <maven.compiler.useIncrementalCompilation>false</maven.compiler.useIncrementalCompilation>
    <!-- With a heap this small, the default limit of an allocator is its documented minimum. -->
    <test.jvmFlags>-Xmx120m -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED</test.jvmFlags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.reactor</groupId>
      <artifactId>io.reactor.http</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.reactor</groupId>
      <artifactId>io.reactor.tls</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.reactor</groupId>
      <artifactId>io.reactor.native.linux</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.reactor</groupId>
      <artifactId>io.reactor.native.openssl</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.commonmark</groupId>
      <artifactId>commonmark-ext-gfm-tables</artifactId>
      <version>0.29.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
