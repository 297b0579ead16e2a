<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.verba</groupId>
    <artifactId>verba-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>verba-tools</artifactId>
  <description>The built-in tools profile, trace, jfr and check, on the public tool interface alone.</description>

  <properties>
    <verba.module>dev.verba.tools</verba.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.verba</groupId>
      <artifactId>verba-mpi</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
