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

  <artifactId>dssflux-bom</artifactId>
  <packaging>pom</packaging>
  <name>dssflux-bom</name>
  <description>One version for every dssflux library.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.dssflux</groupId>
        <artifactId>dssflux-codec</artifactId>
        <version>${project.version}</version>
      </dependency>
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
      <dependency>
        <groupId>org.dssflux</groupId>
        <artifactId>dssflux-transport</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.dssflux</groupId>
        <artifactId>dssflux-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.dssflux</groupId>
        <artifactId>dssflux-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.dssflux</groupId>
        <artifactId>dssflux-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- Publishes this file without its parent, whose versions of Netty, Jackson and JUnit would override a user's. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.7.3</version>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}</outputDirectory>
              <updatePomFile>true</updatePomFile>
              <pomElements>
                <name>keep</name>
                <description>keep</description>
                <dependencyManagement>interpolate</dependencyManagement>
                <dependencies>remove</dependencies>
              </pomElements>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
