package io.quorate.monitor.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.quorate.transport.tls.Tls;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One node's registry, with what is known of the process even before the node has started. */
public final class Metrics implements AutoCloseable {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();
    private boolean responsive;

    public Metrics(String version, @Nullable Tls tls) {
        // Its name breaks Prometheus's rules: the suffix is kept for histograms.
        registry.config().meterFilter(MeterFilter.denyNameStartsWith("jvm.buffer.count"));
        Gauge.builder("quorate.build.info", () -> 1)
                .description("The version of Quorate that this node runs")
                .tag("version", version)
                .register(registry);
        Gauge.builder("quorate.responsive", () -> responsive ? 1 : 0)
                .description("Whether the node has started, and its thread answered this scrape")
                .register(registry);
        if (tls != null) {
            Gauge.builder(
                            "quorate.certificate.expiry.timestamp.seconds",
                            () -> tls.expiresAt().getEpochSecond())
                    .description("When the node's certificate expires, in Unix time")
                    .register(registry);
        }
        FunctionCounter.builder("process.cpu.seconds", ProcessHandle.current(), Metrics::cpuSeconds)
                .description("CPU time that the process has used")
                .register(registry);
        new UptimeMetrics().bindTo(registry);
        new FileDescriptorMetrics().bindTo(registry);
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        collections.bindTo(registry);
    }

    private static double cpuSeconds(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1000.0;
    }

    /** In Prometheus's text format. */
    public String scrape(boolean responsive) {
        this.responsive = responsive;
        return registry.scrape();
    }

    @Override
    public void close() {
        collections.close();
        registry.close();
    }
}
