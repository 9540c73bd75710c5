package io.quorate.jepsen.chaos;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The calls, faults and leaders of a run, for people to read. Times are from its start. */
final class History {
    enum Outcome {
        DONE,
        /** Such as a topic that exists already: as definite an answer as any. */
        REFUSED,
        UNAVAILABLE,
        UNKNOWN
    }

    record Call(long beganMs, long endedMs, String client, Request request, Reply reply) {
        Outcome outcome() {
            return switch (reply.getFailure().getReason()) {
                case REASON_UNSPECIFIED -> Outcome.DONE;
                case QUORUM_UNAVAILABLE, BUSY -> Outcome.UNAVAILABLE;
                case OUTCOME_UNKNOWN, OUTCOME_FORGOTTEN -> Outcome.UNKNOWN;
                default -> Outcome.REFUSED;
            };
        }

        boolean isAcknowledgedWrite() {
            return reply.hasResult();
        }

        private String describe() {
            Answer answer = reply.getAnswer();
            long offset = reply.getResult().getOffset()
                    + answer.getConfigs().getOffset()
                    + answer.getTopicDescriptions().getOffset()
                    + answer.getClusterMetadata().getOffset();
            Object result = reply.hasFailure() ? reply.getFailure().getReason() : "offset " + offset;
            return "%s %s %s: %s".formatted(client, outcome(), result, oneLine(request));
        }
    }

    record Strike(long beganMs, long endedMs, Fault fault, String detail) {}

    record Reign(long beganMs, long term, int leader) {}

    private record Line(long beganMs, long endedMs, String text) {}

    final Instant start = Instant.now();

    private final long startNanos = System.nanoTime();
    private final List<Call> calls = new ArrayList<>();
    private final List<Strike> strikes = new ArrayList<>();
    private final NavigableMap<Long, Reign> reigns = new TreeMap<>();
    private long acknowledgedWrites;
    private long watchBatches;

    static String seconds(long ms) {
        return String.format(Locale.ROOT, "%.3f", ms / 1000.0);
    }

    static String oneLine(Message message) {
        return CharMatcher.whitespace().trimAndCollapseFrom(TextFormat.printer().printToString(message), ' ');
    }

    long nowMs() {
        return (System.nanoTime() - startNanos) / 1_000_000;
    }

    synchronized void add(Call call) {
        calls.add(call);
        acknowledgedWrites += call.isAcknowledgedWrite() ? 1 : 0;
    }

    synchronized void add(Strike strike) {
        strikes.add(strike);
    }

    synchronized void countWatchBatch() {
        watchBatches++;
    }

    /** Returns the first leader that was named for the term. */
    synchronized int leaderOf(long term, int named) {
        return reigns.computeIfAbsent(term, unseen -> new Reign(nowMs(), term, named))
                .leader();
    }

    synchronized int latestLeader() {
        return reigns.lastEntry().getValue().leader();
    }

    synchronized long acknowledgedWrites() {
        return acknowledgedWrites;
    }

    synchronized long answeredReads() {
        return calls.stream().filter(call -> call.reply().hasAnswer()).count();
    }

    synchronized long watchBatches() {
        return watchBatches;
    }

    synchronized List<Call> calls() {
        return List.copyOf(calls);
    }

    synchronized List<Strike> strikes() {
        return List.copyOf(strikes);
    }

    /** From the first one's start to the last one's end. */
    synchronized Duration faultsLasted() {
        return Duration.ofMillis(
                strikes.stream().mapToLong(Strike::endedMs).max().orElse(0)
                        - strikes.stream().mapToLong(Strike::beganMs).min().orElse(0));
    }

    synchronized List<Reign> reigns() {
        return List.copyOf(reigns.values());
    }

    /** One for each call, fault and leader, in the order in which they began. */
    List<String> lines() {
        Stream<String> events = Streams.concat(
                        calls().stream().map(call -> new Line(call.beganMs(), call.endedMs(), call.describe())),
                        strikes().stream()
                                .map(strike -> new Line(
                                        strike.beganMs(),
                                        strike.endedMs(),
                                        "fault %s: %s".formatted(strike.fault(), strike.detail()))),
                        reigns().stream()
                                .map(reign -> new Line(
                                        reign.beganMs(),
                                        reign.beganMs(),
                                        "leader of term %d: controller-%d".formatted(reign.term(), reign.leader()))))
                .sorted(Comparator.comparingLong(Line::beganMs))
                .map(line -> "%9s %9s %s".formatted(seconds(line.beganMs()), seconds(line.endedMs()), line.text()));
        return Stream.concat(Stream.of("#   began     ended, in seconds from " + start), events)
                .toList();
    }
}
