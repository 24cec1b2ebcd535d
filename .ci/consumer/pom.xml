<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project, which shares nothing with this build. .ci/check-install adds the README's example and runs it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>consumer</artifactId>
  <version>1</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <dssflux.version>0.1.0-SNAPSHOT</dssflux.version>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>readme</id>
      <dependencies>
        <dependency>
          <groupId>org.dssflux</groupId>
          <artifactId>dssflux-transport</artifactId>
          <version>${dssflux.version}</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>bom</id>
      <dependencyManagement>
        <dependencies>
          <dependency>
            <groupId>org.dssflux</groupId>
            <artifactId>dssflux-bom</artifactId>
            <version>${dssflux.version}</version>
            <type>pom</type>
            <scope>import</scope>
          </dependency>
        </dependencies>
      </dependencyManagement>
    </profile>
    <!-- The next two take their version from the BOM. -->
    <profile>
      <id>all</id>
      <dependencies>
        <dependency>
          <groupId>org.dssflux</groupId>
          <artifactId>dssflux-transport</artifactId>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>core</id>
      <dependencies>
        <dependency>
          <groupId>org.dssflux</groupId>
          <artifactId>dssflux-transport-core</artifactId>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>spring-boot</id>
      <dependencyManagement>
        <dependencies>
          <dependency>
            <groupId>org.springframework.boot</groupId>
            <artifactId>spring-boot-dependencies</artifactId>
            <version>4.2.0</version>
            <type>pom</type>
            <scope>import</scope>
          </dependency>
        </dependencies>
      </dependencyManagement>
    </profile>
  </profiles>
</project>
