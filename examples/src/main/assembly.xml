<?xml version="1.0" encoding="UTF-8"?>
<!-- Gathers the example's class path in target/lib. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>lib</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet/>
  </dependencySets>
</assembly>
