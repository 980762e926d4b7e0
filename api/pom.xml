<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.reactor</groupId>
    <artifactId>io.reactor.parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <!-- It reads the library's sources and depends on no module, so an update of public-api.txt builds nothing else. -->
  <artifactId>api</artifactId>
  <description>The record of the public API, and the rules that it keeps</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <!-- It would warn that there are no main classes. -->
    <maven.compiler.useIncrementalCompilation>false</maven.compiler.useIncrementalCompilation>
    <test.jvmFlags>-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</test.jvmFlags>
  </properties>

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
