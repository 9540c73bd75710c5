package io.quorate.metadata;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import org.jspecify.annotations.Nullable;

/**
 * Writes an IP address as its family and its bits, and a range as the beginning that its addresses share. Only
 * literals are read, so no name is ever looked up.
 */
final class HostBits {
    private static final CharMatcher ADDRESS_CHARS =
            CharMatcher.anyOf("0123456789abcdefABCDEF.:").precomputed();
    private static final String EVERY_HOST = "";

    private HostBits() {}

    /** Of {@code *}, an address or a CIDR range. Null for anything else. */
    static @Nullable String ofRange(String host) {
        if (host.equals("*")) {
            return EVERY_HOST;
        }
        int slash = host.indexOf('/');
        if (slash < 0) {
            return parse(host);
        }
        String bits = parse(host.substring(0, slash));
        Integer length = Ints.tryParse(host.substring(slash + 1));
        return bits == null || length == null || length < 0 || length >= bits.length()
                ? null
                : bits.substring(0, 1 + length);
    }

    /** Of a client's address, less any IPv6 zone. Null if it is not an address. */
    static @Nullable String ofClient(String address) {
        int zone = address.indexOf('%');
        return parse(zone < 0 ? address : address.substring(0, zone));
    }

    private static @Nullable String parse(String address) {
        if (!ADDRESS_CHARS.matchesAllOf(address) || !InetAddresses.isInetAddress(address)) {
            return null;
        }
        byte[] bytes = InetAddresses.forString(address).getAddress();
        StringBuilder bits = new StringBuilder(1 + Byte.SIZE * bytes.length).append(bytes.length == 4 ? '4' : '6');
        for (byte octet : bytes) {
            for (int shift = Byte.SIZE - 1; shift >= 0; shift--) {
                bits.append((octet >> shift) & 1);
            }
        }
        return bits.toString();
    }
}
