package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Table;
import io.quorate.cli.options.ClientOptions;
import io.quorate.client.BlockingClient;
import io.quorate.proto.api.QuorumVerified;
import io.quorate.proto.api.QuorumVerified.Member.Verdict;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "verify", description = "Check that every controller has made the same state of the log.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class QuorumVerify implements Runnable {
    private static final int SHOWN_DIGITS = 16;

    @Mixin
    private ClientOptions options;

    @Override
    public void run() {
        QuorumVerified verified = options.call(BlockingClient::verifyQuorum).getQuorumVerified();
        if (verified.getMembersCount() == 0) {
            throw new CommandFailure(
                    ExitStatus.UNKNOWN,
                    "QUORUM_UNAVAILABLE",
                    "The leader did not finish its digest in time. Give a longer --timeout.");
        }
        options.print(verified, out -> show(verified, out));
        if (!verified.getConsistent()) {
            throw new CommandFailure(
                    ExitStatus.REFUSED,
                    "IMAGES_DIFFER",
                    "The controllers' states differ. One that a majority outvotes stops, and repairs itself when it is started again.");
        }
    }

    private static void show(QuorumVerified verified, PrintWriter out) {
        var table = new Table("CONTROLLER", "VERDICT", "DIGEST");
        verified.getMembersList()
                .forEach(member -> table.add(
                        member.getId(),
                        member.getVerdict(),
                        member.getDigest()
                                .substring(
                                        0,
                                        Math.min(
                                                SHOWN_DIGITS, member.getDigest().length()))));
        table.print(out);
        long agreeing = verified.getMembersList().stream()
                .filter(member -> member.getVerdict() == Verdict.AGREES)
                .count();
        Views.conclude(
                "%d of %d controllers agree".formatted(agreeing, verified.getMembersCount()),
                verified.getOffset(),
                out);
    }
}
