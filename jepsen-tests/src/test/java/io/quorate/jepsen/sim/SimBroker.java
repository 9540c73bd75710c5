package io.quorate.jepsen.sim;

import io.quorate.broker.core.BrokerMemory;
import io.quorate.broker.core.BrokerNode;
import io.quorate.broker.core.BrokerProfile;
import io.quorate.transport.Address;
import io.quorate.transport.Environment;
import java.util.List;

/** The production {@link BrokerNode} on a simulated host. */
final class SimBroker extends SimHost implements BrokerMemory {
    private final BrokerProfile profile;
    private final CommittedLog log;
    private Remembered remembered = NONE.load();
    BrokerNode node;

    SimBroker(World world, SimNetwork network, int id, List<Address> quorum, CommittedLog log) {
        super(world, network, "broker" + id);
        this.profile = new BrokerProfile(id, new Address(name, 1), "rack" + id % 2, quorum);
        this.log = log;
    }

    @Override
    void launch(Environment environment) {
        node = new BrokerNode(profile, this, environment);
        network.listen(process, node.endpoints());
        process.afterEachStep(log.watch(name, node::image));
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
