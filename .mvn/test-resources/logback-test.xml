<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder><pattern>%d{HH:mm:ss.SSS} [%thread] %-5level %logger{0} %msg%n</pattern></encoder>
  </appender>
  <logger name="io.quorate" level="${quorate.log:-OFF}"/>
  <!-- They log each retry. -->
  <logger name="org.apache.kafka.clients" level="OFF"/>
  <root level="WARN"><appender-ref ref="stderr"/></root>
</configuration>
