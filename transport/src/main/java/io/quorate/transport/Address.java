package io.quorate.transport;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.util.List;
import java.util.regex.Pattern;

/** A host and a port. The host is looked up anew on each connection. */
public record Address(String host, int port) {
    private static final Pattern HOST_NAME =
            Pattern.compile("([A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?\\.)*[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?\\.?");
    private static final int MAX_HOST_LENGTH = 253;

    public Address {
        checkArgument(
                host.length() <= MAX_HOST_LENGTH
                        && (InetAddresses.isInetAddress(host)
                                || HOST_NAME.matcher(host).matches()),
                "'%s' is neither a host name nor an IP address.",
                host);
        checkArgument(port >= 1 && port <= 65535, "Port %s is not between 1 and 65535.", port);
    }

    /** Reads {@code HOST:PORT}, with an IPv6 host in brackets. */
    public static Address parse(String text) {
        HostAndPort parsed;
        try {
            parsed = HostAndPort.fromString(text.strip());
            checkArgument(parsed.hasPort());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "'%s' is not an address. Write HOST:PORT with a port up to 65535, such as 127.0.0.1:9190."
                            .formatted(text),
                    e);
        }
        return new Address(parsed.getHost(), parsed.getPort());
    }

    /** Reads one or more addresses with commas between them. */
    public static List<Address> parseList(String text) {
        List<Address> addresses = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text).stream()
                .map(Address::parse)
                .toList();
        checkArgument(!addresses.isEmpty(), "No address is given. Write HOST:PORT, such as 127.0.0.1:9190.");
        return addresses;
    }

    /** Whether this stands for every interface, which can be listened on but not dialled. */
    public boolean isWildcard() {
        return InetAddresses.isInetAddress(host)
                && InetAddresses.forString(host).isAnyLocalAddress();
    }

    @Override
    public String toString() {
        return HostAndPort.fromParts(host, port).toString();
    }
}
