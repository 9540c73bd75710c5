package io.quorate.jepsen.chaos;

import com.google.common.base.VerifyException;
import io.quorate.jepsen.check.Ledger;
import io.quorate.jepsen.check.Linearizability;
import io.quorate.jepsen.check.PartitionLeaders;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.ConfigValue;
import io.quorate.proto.log.Batch;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What was seen during a run, in the order in which it was, on the one thread that makes every call and reads every
 * stream. It is checked afterwards, since an answer can arrive before its batch does.
 */
final class Evidence {
    private record Check(long atMs, String witness, Runnable check) {}

    final Ledger ledger = new Ledger();
    final PartitionLeaders leaders = new PartitionLeaders();
    final Linearizability calls = new Linearizability(ledger, leaders);

    private final History history;
    private final List<Check> checks = new ArrayList<>();

    /** By base offset. Two different batches at one offset are both kept, for the ledger to refuse. */
    private final SortedMap<Long, Set<Batch>> batches = new TreeMap<>();

    private volatile long wholeThrough = -1;
    private long highestSeen = -1;

    Evidence(History history) {
        this.history = history;
    }

    void checkLater(String witness, Runnable check) {
        checks.add(new Check(history.nowMs(), witness, check));
    }

    /** A log stream gives an image in place of the first batch, so that is rebuilt from a watch: its configs, and blanks. */
    void startWith(ChangeBatch first) {
        var batch = Batch.newBuilder();
        for (Change change : first.getChangesList()) {
            ConfigValue config = change.getConfig();
            batch.addRecordsBuilder()
                    .getConfigBuilder()
                    .setResource(config.getResource())
                    .setKey(config.getKey())
                    .setValue(config.getValue());
        }
        while (batch.getRecordsCount() <= first.getOffset()) {
            batch.addRecordsBuilder();
        }
        add(batch.build());
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes.
    void add(Batch batch) {
        batches.computeIfAbsent(batch.getBaseOffset(), first -> new LinkedHashSet<>())
                .add(batch);
        while (batches.containsKey(wholeThrough + 1)) {
            wholeThrough += batches.get(wholeThrough + 1).iterator().next().getRecordsCount();
        }
    }

    /** Some node has shown this offset, so no call that begins from now on may miss it. */
    void sawCommitted(String witness, long offset) {
        if (offset > highestSeen) {
            highestSeen = offset;
            checkLater(witness, () -> calls.sawCommitted(offset));
        }
    }

    long highestSeen() {
        return highestSeen;
    }

    /** Every batch through this offset has been recorded. Any thread may ask. */
    long wholeThrough() {
        return wholeThrough;
    }

    /** Throws at the first violation, as later ones may only follow from it. */
    void check() {
        batches.values().forEach(variants -> variants.forEach(ledger::add));
        for (Check next : checks) {
            try {
                next.check().run();
            } catch (VerifyException e) {
                throw new VerifyException(
                        "At %s s, %s: %s".formatted(History.seconds(next.atMs()), next.witness(), e.getMessage()), e);
            }
        }
        calls.finish();
    }
}
