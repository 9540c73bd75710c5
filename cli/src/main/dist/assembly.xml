<?xml version="1.0" encoding="UTF-8"?>
<!-- What it takes to run, in target/quorate. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>directory</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <files>
    <file>
      <source>src/main/dist/bin/quorate</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>../proto/src/main/proto/quorate/v1</directory>
      <outputDirectory>proto/quorate/v1</outputDirectory>
      <fileMode>0644</fileMode>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <scope>runtime</scope>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
