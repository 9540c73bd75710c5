package io.quorate.cli.certs;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Json;
import io.quorate.cli.console.Text;
import io.quorate.cli.options.Suggestions;
import io.quorate.proto.api.Principal.Role;
import io.quorate.proto.cli.CertificateMade;
import io.quorate.transport.tls.CertificateAuthority;
import io.quorate.transport.tls.CertificateRequest;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "create", description = "Make DIR/NAME/, ready for --tls-dir, and on first use a CA in DIR.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CertsCreate implements Runnable {
    private static final List<String> ROLES = List.of("controller", "broker", "admin", "user");

    @Spec
    private CommandSpec command;

    @Option(names = "--dir", paramLabel = "DIR", required = true, description = "Holds the CA. Keep its ca.key safe.")
    private Path directory;

    @Option(names = "--name", paramLabel = "NAME", required = true, description = "ACLs call it User:NAME.")
    private String name;

    @Option(names = "--role", paramLabel = "ROLE", description = "controller, broker, admin or user. Default: user.")
    private @Nullable String role;

    @Option(
            names = "--host",
            paramLabel = "HOST",
            description = "A name or IP address by which a controller or broker is dialled. May be repeated."
                    + " Default: localhost, 127.0.0.1 and ::1.")
    private List<String> hosts = new ArrayList<>();

    @Option(
            names = "--valid-for",
            paramLabel = "DURATION",
            defaultValue = "365d",
            description = "At most as long as the CA, which has ten years. Default: ${DEFAULT-VALUE}.")
    private Duration validFor;

    @Option(
            names = "--renew",
            description = "Replace NAME's key and certificate, with the same role and hosts unless others are given.")
    private boolean renew;

    @Option(names = "--json", description = "Print JSON, for scripts.")
    private boolean json;

    @Override
    public void run() {
        Path target = target();
        CertificateRequest request = CommandFailure.checking(() -> request(target));
        boolean hadAuthority = Files.exists(directory.resolve(CertificateAuthority.KEY_FILE));
        try {
            Instant expiresAt = CertificateAuthority.openOrCreate(directory).issue(request, target);
            print(request.until(expiresAt), target, !hadAuthority);
        } catch (IOException e) {
            throw new CommandFailure(
                    ExitStatus.REFUSED,
                    "STORAGE_FAILURE",
                    "Cannot write %s: %s. Put that right, or choose another --dir.".formatted(target, causeOf(e)));
        }
    }

    private Path target() {
        CommandFailure.checking(() -> CertificateRequest.of(name, Role.USER));
        if (Stream.of(Tls.AUTHORITIES_FILE, CertificateAuthority.KEY_FILE).anyMatch(name::equalsIgnoreCase)) {
            throw CommandFailure.usage("'%s' is one of the CA's own files. Choose another name.".formatted(name));
        }
        Path target = directory.resolve(name);
        if (Files.isSymbolicLink(target)) {
            throw CommandFailure.usage(
                    "%s is a link, and may lead out of %s. Choose another name.".formatted(target, directory));
        }
        boolean taken = Stream.of(Tls.CERTIFICATE_FILE, Tls.KEY_FILE, Tls.AUTHORITIES_FILE)
                .anyMatch(file -> Files.exists(target.resolve(file), LinkOption.NOFOLLOW_LINKS));
        if (taken && !renew) {
            throw new CommandFailure(
                    ExitStatus.REFUSED,
                    "CERTIFICATE_EXISTS",
                    "%s holds a certificate. Add --renew to replace it, or choose another name.".formatted(target));
        }
        // A new CA would make the renewed certificate a stranger to its cluster.
        if (renew && !Files.exists(directory.resolve(CertificateAuthority.KEY_FILE))) {
            throw CommandFailure.usage("%s has no ca.key to renew with. Name the CA's directory.".formatted(directory));
        }
        if (renew && !taken) {
            throw CommandFailure.usage("%s holds nothing to renew. Leave out --renew.".formatted(target));
        }
        return target;
    }

    private CertificateRequest request(Path target) {
        if (validFor.toSeconds() < 1) {
            throw CommandFailure.usage("--valid-for must be at least 1s.");
        }
        CertificateRequest request =
                renew ? CertificateRequest.like(name, target) : CertificateRequest.of(name, Role.USER);
        if (role != null && roleNamed(role) != request.role()) {
            request = CertificateRequest.of(name, roleNamed(role));
        }
        return (hosts.isEmpty() ? request : request.withHosts(hosts))
                .until(Instant.now().plus(validFor));
    }

    private static Role roleNamed(String word) {
        if (!ROLES.contains(Ascii.toLowerCase(word))) {
            throw CommandFailure.usage(Suggestions.unknown("role", word, ROLES));
        }
        return Role.valueOf(Ascii.toUpperCase(word));
    }

    private static String causeOf(IOException failure) {
        if (failure instanceof AccessDeniedException) {
            return "permission denied on " + failure.getMessage();
        }
        return failure instanceof FileAlreadyExistsException
                ? failure.getMessage() + " is not a directory"
                : String.valueOf(Throwables.getRootCause(failure).getMessage());
    }

    private void print(CertificateRequest made, Path target, boolean madeAuthority) {
        PrintWriter out = command.commandLine().getOut();
        String roleWord = Ascii.toLowerCase(made.role().name());
        if (json) {
            Json.print(
                    CertificateMade.newBuilder()
                            .setDirectory(target.toString())
                            .setPrincipal("User:" + name)
                            .setRole(roleWord)
                            .addAllHosts(made.hosts())
                            .setExpiresAt(made.expiresAt().toString())
                            .build(),
                    out);
        } else {
            if (madeAuthority) {
                out.println(Text.escape(
                        "The new CA is in %s. Whoever has its ca.key can make an admin.".formatted(directory)));
            }
            out.println(Text.escape("%s %s: User:%s, role %s%s, valid until %s."
                    .formatted(
                            renew ? "Renewed" : "Made",
                            target,
                            name,
                            roleWord,
                            made.hosts().isEmpty() ? "" : ", for " + String.join(" ", made.hosts()),
                            made.expiresAt())));
        }
        out.flush();
    }
}
