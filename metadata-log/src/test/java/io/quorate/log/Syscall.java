package io.quorate.log;

import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One line of strace's output, under {@link #STRACE_OPTIONS}. */
record Syscall(String name, List<String> arguments) {
    /** Successful calls alone, each on one line as it ends, with descriptors' paths and all text in hexadecimal. */
    static final List<String> STRACE_OPTIONS = List.of(
            "--follow-forks",
            "--seccomp-bpf",
            "--successful-only",
            "--decode-fds=path",
            "--strings-in-hex=all",
            "--string-limit=65536",
            "--quiet=all",
            "--signal=none",
            "--trace=/^(openat|mkdir(at)?|write|pwrite64|ftruncate|fsync|fdatasync|rename(at2?)?|unlink(at)?|rmdir)$");

    private static final Pattern LINE = Pattern.compile("\\d+ +(\\w+)\\((.*)\\) += .*");

    static Syscall parse(String line) {
        Matcher call = LINE.matcher(line);
        if (!call.matches()) {
            throw new IllegalArgumentException("strace wrote " + line);
        }
        return new Syscall(call.group(1), List.of(call.group(2).split(", ", -1)));
    }

    /** A string, or the path of a descriptor. */
    ByteString bytes(int argument) {
        String hex = arguments.get(argument).replaceAll("^[^\"<]*[\"<]|[\">].*$|\\\\x", "");
        return ByteString.copyFrom(HexFormat.of().parseHex(hex));
    }

    long number(int argument) {
        return Long.parseLong(arguments.get(argument));
    }

    Path path() {
        return path(0);
    }

    /** Where a rename leads. */
    Path target() {
        return path(1);
    }

    private Path path(int position) {
        boolean relative = name.matches(".*at2?");
        Path first = Path.of(bytes(relative ? 2 * position : position).toStringUtf8());
        return relative ? first.resolve(bytes(2 * position + 1).toStringUtf8()) : first;
    }

    boolean isSync() {
        return name.endsWith("sync");
    }

    @Override
    public String toString() {
        return name + " of " + path();
    }
}
