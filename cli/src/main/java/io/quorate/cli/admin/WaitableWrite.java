package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.client.BlockingClient;
import io.quorate.client.QuorateException;
import picocli.CommandLine.Option;

/** A write whose effect brokers act on, and that can therefore wait for them. */
abstract class WaitableWrite extends WriteCommand {
    @Option(names = "--wait", description = "Return only once every live broker has applied the change.")
    private boolean waitForBrokers;

    @Override
    void afterwards(BlockingClient client, long offset) {
        awaitBrokersIf(waitForBrokers, client, offset);
    }

    static void awaitBrokersIf(boolean asked, BlockingClient client, long offset) {
        if (!asked) {
            return;
        }
        try {
            client.awaitBrokers(offset);
        } catch (QuorateException e) {
            // Whatever ended the wait, no other status would tell a script that the write stands.
            throw new CommandFailure(
                    ExitStatus.PARTLY_DONE,
                    e.reason().name(),
                    "The change is made, but the wait ended. " + e.getMessage());
        }
    }
}
