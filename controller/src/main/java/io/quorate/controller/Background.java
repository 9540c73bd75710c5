package io.quorate.controller;

import io.quorate.proto.api.Failure;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs work that takes too long for the caller's thread. */
public interface Background {
    /** Later, and on the caller's thread, calls one of the two back. */
    <T> void run(Supplier<T> work, Consumer<T> done, Consumer<Failure> failed);
}
