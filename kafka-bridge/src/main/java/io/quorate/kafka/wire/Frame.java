package io.quorate.kafka.wire;

import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;

/** One request, from a socket or from inside an envelope. */
public record Frame(RequestHeader header, AbstractRequest request) {
    /** A body grows many times over as it is parsed. Only a broker's changes of ISRs need more. */
    private static final int MAX_BODY_BYTES = 2 << 20;

    /**
     * Reads a header and a body.
     *
     * @throws RuntimeException of any kind if they are malformed, or of an unknown version
     */
    public static Frame parse(ByteBuffer bytes) {
        RequestHeader header = RequestHeader.parse(bytes);
        if (header.apiKey() == ApiKeys.API_VERSIONS && !header.isApiVersionSupported()) {
            // A newer client is told, in the oldest version, which one to ask with.
            return new Frame(
                    header, new ApiVersionsRequest(new ApiVersionsRequestData(), (short) 0, header.apiVersion()));
        }
        if (!header.isApiVersionSupported() || header.apiVersion() < oldestVersionOf(header.apiKey())) {
            throw new UnsupportedVersionException(
                    "Version " + header.apiVersion() + " of " + header.apiKey().name + " is unknown");
        }
        if (bytes.remaining() > MAX_BODY_BYTES
                && header.apiKey() != ApiKeys.ENVELOPE
                && header.apiKey() != ApiKeys.ALTER_PARTITION) {
            throw new IllegalArgumentException("The request has more than " + MAX_BODY_BYTES + " bytes");
        }
        return new Frame(
                header,
                AbstractRequest.parseRequest(header.apiKey(), header.apiVersion(), new ByteBufferAccessor(bytes))
                        .request);
    }

    /** Older fetches have no place for the leader's address. */
    public static short oldestVersionOf(ApiKeys api) {
        return switch (api) {
            case FETCH -> 16;
            case FETCH_SNAPSHOT -> 1;
            default -> api.oldestVersion();
        };
    }

    /** The response's header and body. */
    public ByteBuffer answer(ApiMessage response) {
        ResponseHeader answering = header.toResponseHeader();
        return RequestUtils.serialize(answering.data(), answering.headerVersion(), response, request.version());
    }
}
