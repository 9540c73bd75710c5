package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Sends numbered messages with {@code acks=all} until it is checked. */
final class MessageLoad implements AutoCloseable {
    private final KafkaCluster cluster;
    private final String topic;
    private final KafkaProducer<String, String> producer;
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> sending;
    private int sent;

    MessageLoad(KafkaCluster cluster, String topic) {
        this.cluster = cluster;
        this.topic = topic;
        producer = cluster.producer("acks", "all");
        sending = sender.scheduleWithFixedDelay(this::send, 0, 10, TimeUnit.MILLISECONDS);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A message that fails may or may not be there.
    private void send() {
        String number = Integer.toString(sent++);
        producer.send(new ProducerRecord<>(topic, number, number), (written, failure) -> {
            if (failure == null) {
                acknowledged.add(number);
            }
        });
    }

    void awaitProgress() {
        int before = acknowledged.size();
        Cluster.eventually(() -> assertThat(acknowledged.size()).isGreaterThan(before + 50));
    }

    /** Stops, and reads the topic back. */
    void assertEachAcknowledgedMessageIsThereOnce() throws InterruptedException {
        assertThat(sending).isNotDone();
        sender.shutdown();
        assertThat(sender.awaitTermination(Cluster.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .isTrue();
        producer.flush();
        List<String> read = new ArrayList<>();
        try (var consumer = cluster.consumer()) {
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList());
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            Cluster.eventually(() -> {
                consumer.poll(Duration.ofMillis(200)).forEach(message -> read.add(message.value()));
                ends.forEach((partition, end) ->
                        assertThat(consumer.position(partition)).isGreaterThanOrEqualTo(end));
            });
        }
        assertThat(Sets.difference(acknowledged, Set.copyOf(read))).as("lost").isEmpty();
        assertThat(read).isNotEmpty().doesNotHaveDuplicates();
    }

    @Override
    public void close() {
        sender.shutdownNow();
        producer.close(Duration.ZERO);
    }
}
