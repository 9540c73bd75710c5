package io.quorate.proto;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import java.io.UncheckedIOException;

/** Reads messages that Quorate itself wrote. */
public final class Messages {
    private Messages() {}

    /** Checksums have vouched for the bytes, so a failure here is a bug and not bad input. */
    public static <T> T parse(Parser<T> parser, ByteString bytes) {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }
}
