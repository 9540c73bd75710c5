package io.quorate.monitor.http;

import java.util.List;
import java.util.Map;

/**
 * What a request asks for.
 *
 * @param path decoded, and without the query
 * @param host the Host header, or empty
 */
public record Target(String path, Map<String, List<String>> query, String host) {
    /** Empty if it is not given. */
    public String parameter(String name) {
        return query.getOrDefault(name, List.of("")).getFirst();
    }
}
