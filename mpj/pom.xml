<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.verba</groupId>
    <artifactId>verba-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>verba-mpj</artifactId>
  <description>The mpiJava 1.2 API of MPJ Express, FastMPJ and mpiJava. A program names it instead of verba-api.</description>

  <properties>
    <verba.module>dev.verba.mpj</verba.module>
  </properties>

  <dependencies>
    <!-- These two are optional, so that they reach no user's class path: the jar has copies of its own. -->
    <dependency>
      <groupId>dev.verba</groupId>
      <artifactId>verba-mpi</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.verba</groupId>
      <artifactId>verba-tools</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.verba</groupId>
      <artifactId>verba-progress-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.verba</groupId>
      <artifactId>verba-transport-shm</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.verba</groupId>
      <artifactId>verba-transport-tcp</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.verba</groupId>
      <artifactId>verba-transport-rdma</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Otherwise a second build would take the finished jar for its own, and move its packages again. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <!-- Both APIs are the package mpi. Ours makes way, and this module's takes its name. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>dev.verba:verba-mpi</include>
                  <include>dev.verba:verba-tools</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>dev.verba:verba-mpi</artifact>
                  <excludes>
                    <exclude>mpi/junit/**</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>dev.verba:verba-tools</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              </transformers>
              <relocations>
                <relocation>
                  <pattern>dev.verba.mpj.FastMpjFunction</pattern>
                  <shadedPattern>mpi.User_Function</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.verba.mpj.</pattern>
                  <shadedPattern>mpi.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>mpi.</pattern>
                  <shadedPattern>dev.verba.api.mpi.</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
