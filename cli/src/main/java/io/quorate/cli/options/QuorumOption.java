package io.quorate.cli.options;

import io.quorate.transport.Address;
import java.util.List;
import picocli.CommandLine.Option;

/** Where the controllers are. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
public final class QuorumOption {
    public static final int DEFAULT_PORT = 9190;

    @Option(
            names = "--quorum",
            paramLabel = "HOST:PORT[,...]",
            defaultValue = "${env:QUORATE_QUORUM:-127.0.0.1:" + DEFAULT_PORT + "}",
            description =
                    "Controllers; any live one is enough. Default: $QUORATE_QUORUM, or 127.0.0.1:" + DEFAULT_PORT + ".")
    private AddressList quorum;

    public List<Address> addresses() {
        return quorum.addresses();
    }
}
