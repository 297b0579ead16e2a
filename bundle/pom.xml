<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.verba</groupId>
    <artifactId>verba-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>verba-api</artifactId>
  <description>The one artifact that a program depends on. It has no code, and brings the package mpi and the tools.</description>

  <!-- An empty jar and not a bare POM, which users would have to name with a type. -->
  <properties>
    <verba.module>dev.verba.bundle</verba.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.verba</groupId>
      <artifactId>verba-mpi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.verba</groupId>
      <artifactId>verba-tools</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
