<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.reactor</groupId>
    <artifactId>io.reactor.parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>hardening-test</artifactId>
  <description>The contract that every parser keeps, and the allocation budgets of the hot paths</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <!-- It would warn that there are no main classes. -->
    <maven.compiler.useIncrementalCompilation>false</maven.compiler.useIncrementalCompilation>
    <!-- So that allocations can be counted: without C2 none is optimised away, without TLABs each can be recorded, and
         objects have the same size on every machine. -->
    <test.jvmFlags>-Xmx512m -XX:TieredStopAtLevel=1 -XX:-UseTLAB -XX:-UseCompactObjectHeaders -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED</test.jvmFlags>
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
      <artifactId>io.reactor.native.openssl</artifactId>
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
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <version>0.30.0</version>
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
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <fuzz.folder>${project.build.directory}/fuzz</fuzz.folder>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
