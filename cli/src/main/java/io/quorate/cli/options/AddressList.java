package io.quorate.cli.options;

import io.quorate.transport.Address;
import java.util.List;
import java.util.stream.Collectors;

/** The value of an option that is {@code HOST:PORT[,...]}. */
public record AddressList(List<Address> addresses) {
    @Override
    public String toString() {
        return addresses.stream().map(Address::toString).collect(Collectors.joining(","));
    }
}
