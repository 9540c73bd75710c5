<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder><pattern>%d{HH:mm:ss.SSS} %-5level %msg%n</pattern></encoder>
  </appender>
  <logger name="io.quorate" level="INFO"/>
  <root level="WARN"><appender-ref ref="stderr"/></root>
</configuration>
