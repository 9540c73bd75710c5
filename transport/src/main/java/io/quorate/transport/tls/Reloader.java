package io.quorate.transport.tls;

import com.google.common.collect.Comparators;
import io.quorate.proto.api.Principal;
import io.quorate.transport.ConfigurationException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds the last good version of a directory, and looks for a newer one when asked, so it needs no thread. It compares
 * contents, because a swapped symlink may change no time stamp.
 */
final class Reloader {
    private static final Logger LOG = LoggerFactory.getLogger(Tls.class);

    private static final Duration MAX_NOTICE = Duration.ofDays(30);
    private static final Duration WARN_EVERY = Duration.ofDays(1);

    private final Path directory;
    private Credentials current;
    private Instant lookedAt;
    private Instant warnAt;
    private String lastProblem = "";

    Reloader(Path directory, Instant now) {
        this.directory = directory;
        this.current = Credentials.of(Credentials.Source.read(directory), now);
        this.lookedAt = now;
        this.warnAt = firstWarningFor(current.firstToExpire());
    }

    synchronized Credentials current(Instant now) {
        if (Duration.between(lookedAt, now).abs().compareTo(Tls.CHECK_EVERY) >= 0) {
            lookedAt = now;
            reload(now);
            warnOfExpiry(now);
        }
        return current;
    }

    private void reload(Instant now) {
        try {
            var source = Credentials.Source.read(directory);
            if (!source.equals(current.source())) {
                adopt(Credentials.of(source, now));
            }
            lastProblem = "";
        } catch (ConfigurationException e) {
            String problem = String.valueOf(e.getMessage());
            if (!problem.equals(lastProblem)) {
                LOG.warn("Keeping the certificate that is in use: {}", problem);
            }
            lastProblem = problem;
        }
    }

    private void adopt(Credentials next) {
        Principal.Role role = current.principal().getRole();
        if (Subjects.serves(role)) {
            next.requireRole(role);
        }
        current = next;
        warnAt = firstWarningFor(next.firstToExpire());
        LOG.info("Reloaded {}. Its certificate is valid until {}", directory, next.expiresAt());
    }

    /** In the last fifth of its life: later than cert-manager renews, which is in the last third. */
    private static Instant firstWarningFor(X509Certificate certificate) {
        Instant end = certificate.getNotAfter().toInstant();
        Duration life = Duration.between(certificate.getNotBefore().toInstant(), end);
        return end.minus(Comparators.min(life.dividedBy(5), MAX_NOTICE));
    }

    private void warnOfExpiry(Instant now) {
        if (!now.isAfter(warnAt)) {
            return;
        }
        String what = (current.firstToExpire().equals(current.chain().get(0)) ? "" : "The CA of ") + current;
        Instant end = current.expiresAt();
        warnAt = now.plus(WARN_EVERY);
        if (now.isAfter(end)) {
            LOG.error("{} expired at {}, so every new connection fails. Renew it; no restart is needed", what, end);
        } else {
            LOG.warn("{} expires at {}. Renew it; no restart is needed", what, end);
            warnAt = Comparators.min(warnAt, end);
        }
    }
}
