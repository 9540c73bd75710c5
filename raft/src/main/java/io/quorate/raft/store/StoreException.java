package io.quorate.raft.store;

/** The disk failed or cannot be trusted, so the node must stop. The message names the file and the remedy. */
public class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StoreException(String message) {
        super(message);
    }

    public StoreException(String message, Throwable cause) {
        super(message, cause);
    }
}
