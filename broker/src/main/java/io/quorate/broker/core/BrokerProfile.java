package io.quorate.broker.core;

import io.quorate.transport.Address;
import java.util.List;

/**
 * Who a broker is, and where its quorum is.
 *
 * @param address where clients reach it
 * @param rack empty if it has none
 */
public record BrokerProfile(int id, Address address, String rack, List<Address> quorum) {}
