package io.quorate.monitor.http;

/** The answer to a request. */
public record Page(int status, String contentType, String body) {
    public static final int OK = 200;
    public static final int FORBIDDEN = 403;
    public static final int NOT_FOUND = 404;
    public static final int UNAVAILABLE = 503;

    public static Page text(int status, String lines) {
        return new Page(status, "text/plain; charset=utf-8", lines + "\n");
    }
}
