package io.quorate.benchmarks.library;

import com.alipay.sofa.jraft.Iterator;
import com.alipay.sofa.jraft.JRaftUtils;
import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.RaftGroupService;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.StateMachineAdapter;
import com.alipay.sofa.jraft.entity.Task;
import com.alipay.sofa.jraft.option.NodeOptions;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** One SOFAJRaft node with default options, whose state machine only acknowledges. */
public final class JRaftNode extends StateMachineAdapter {
    private JRaftNode() {}

    public static void main(String[] words) throws Exception {
        NodeArguments arguments = NodeArguments.parse(words);
        Path data = Files.createDirectories(arguments.dataDir());
        var options = new NodeOptions();
        options.setFsm(new JRaftNode());
        options.setLogUri(data.resolve("log").toString());
        options.setRaftMetaUri(data.resolve("vote").toString());
        options.setInitialConf(JRaftUtils.getConfiguration(String.join(",", arguments.voters())));
        Node node = new RaftGroupService(
                        "bench", JRaftUtils.getPeerId(arguments.voters().get(arguments.id())), options)
                .start();
        arguments.driveOnceLeading(node::isLeader, () -> {
            var applied = new CompletableFuture<Long>();
            node.apply(new Task(ByteBuffer.allocate(NodeArguments.ENTRY_BYTES), status -> {
                if (status.isOk()) {
                    applied.complete(0L);
                } else {
                    applied.completeExceptionally(new IllegalStateException(status.toString()));
                }
            }));
            return applied;
        });
    }

    @Override
    public void onApply(Iterator entries) {
        while (entries.hasNext()) {
            if (entries.done() != null) {
                entries.done().run(Status.OK());
            }
            entries.next();
        }
    }
}
