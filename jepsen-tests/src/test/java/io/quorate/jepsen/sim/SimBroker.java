package io.quorate.jepsen.sim;

import io.quorate.broker.core.BrokerMemory;
import io.quorate.broker.core.BrokerMemory.Remembered;
import io.quorate.broker.core.BrokerNode;
import io.quorate.broker.core.BrokerProfile;
import io.quorate.broker.core.Hosting;
import io.quorate.broker.host.DatalessHost;
import io.quorate.broker.host.Host;
import io.quorate.transport.Address;
import io.quorate.transport.Environment;
import java.util.List;
import java.util.function.Supplier;

/** The production {@link BrokerNode} on a simulated host. */
final class SimBroker extends SimHost implements BrokerMemory {
    private static final long CALLBACK_LIMIT_MS = 2000;

    private final int id;
    private final Supplier<List<Address>> quorum;
    private final CommittedLog log;
    private Remembered remembered = NONE.load();
    BrokerNode node;
    SimWorker hostThread;

    /** The host of the next start. */
    Host host = new DatalessHost();

    SimBroker(World world, SimNetwork network, int id, Supplier<List<Address>> quorum, CommittedLog log) {
        super(world, network, "broker" + id);
        this.id = id;
        this.quorum = quorum;
        this.log = log;
    }

    @Override
    void launch(Environment environment) {
        hostThread = new SimWorker(world, process, world.pick(List.of(1, 5, 40)));
        var profile =
                new BrokerProfile(id, new Address(name, 1), "rack" + id % 2, process.acquaintance.given(quorum.get()));
        var checked = new CheckedHost(id, host, log);
        node = new BrokerNode(profile, this, new Hosting(checked, hostThread, CALLBACK_LIMIT_MS), environment);
        network.listen(process, node.endpoints());
        Runnable checkCache = log.watch(name, node::image);
        process.afterEachStep(() -> {
            checkCache.run();
            checked.check();
        });
        process.execute(node::start);
    }

    @Override
    void shutDown(Runnable done) {
        node.shutDown(done);
    }

    @Override
    public Remembered load() {
        return remembered;
    }

    @Override
    public void save(Remembered remembered) {
        this.remembered = remembered;
    }
}
