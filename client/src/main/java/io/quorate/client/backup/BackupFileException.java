package io.quorate.client.backup;

/** A backup could not be read or written. No file was changed, and the message names the cause and the remedy. */
public final class BackupFileException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BackupFileException(String message) {
        super(message);
    }

    BackupFileException(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
