<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.dssflux</groupId>
    <artifactId>dssflux-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>dssflux-transport</artifactId>
  <name>dssflux-transport</name>
  <description>The whole transport: the core, the Open MPI client, the registry and the statistics.</description>

  <properties>
    <!-- A module descriptor is all there is: nothing to test, and no class to document. -->
    <maven.test.skip>true</maven.test.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.dssflux</groupId>
      <artifactId>dssflux-transport-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.dssflux</groupId>
      <artifactId>dssflux-openmpi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.dssflux</groupId>
      <artifactId>dssflux-registry</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.dssflux</groupId>
      <artifactId>dssflux-stats</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
