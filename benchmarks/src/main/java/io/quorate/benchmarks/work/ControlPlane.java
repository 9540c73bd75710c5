package io.quorate.benchmarks.work;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.benchmarks.process.Workspace;
import io.quorate.benchmarks.report.Notes;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A system that knows of brokers and topics. */
public abstract class ControlPlane extends Cluster {
    public static final int REPLICAS = 3;

    private final AtomicLong topics = new AtomicLong();

    protected ControlPlane(Workspace workspace, int size) {
        super(workspace, size);
    }

    /** The calls that a broker makes, on a connection of their own. */
    public interface BrokerCalls {
        /** A broker gives up on a heartbeat in time to send another within its session. */
        Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(3);

        /** Returns the broker's epoch. */
        long register(int id, String rack) throws Exception;

        /** Claims to have applied the whole log. Returns whether the broker is fenced. */
        @CanIgnoreReturnValue
        boolean heartbeat(int id, long epoch) throws Exception;

        /** Returns once the broker's fencing, and every change to a partition that follows from it, is committed. */
        void fence(int id, long epoch) throws Exception;
    }

    public abstract BrokerCalls brokerCalls() throws Exception;

    /** A new client of the leader. Each call creates that many topics, with {@link #REPLICAS} replicas. */
    public abstract Operation creator(int inFlight, int topics, int partitionsEach) throws Exception;

    public abstract String clusterId() throws Exception;

    /** What Kafka's brokers are given as {@code controller.quorum.voters}. */
    public abstract String kafkaVoters();

    /** Rises with each election. */
    public abstract long term() throws Exception;

    /** Measures that only this system can take, once a broker has been fenced on request. */
    public void audit(int fencedBroker, Notes notes) throws Exception {}

    protected final String nextTopic() {
        return topic(topics.getAndIncrement());
    }

    public static String topic(long number) {
        return "topic-" + number;
    }
}
