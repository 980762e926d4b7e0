<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.reactor</groupId>
    <artifactId>io.reactor.parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>io.reactor.channel</artifactId>
  <description>Event loops, channels, pipelines and the NIO transport</description>

  <dependencies>
    <dependency>
      <groupId>io.reactor</groupId>
      <artifactId>io.reactor.buffer</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
