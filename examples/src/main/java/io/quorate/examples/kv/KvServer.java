package io.quorate.examples.kv;

import io.grpc.Context;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import io.quorate.broker.BrokerSettings;
import io.quorate.broker.QuorateBroker;
import io.quorate.examples.kv.proto.Command;
import io.quorate.examples.kv.proto.KvGrpc;
import io.quorate.examples.kv.proto.Receipt;
import io.quorate.examples.kv.proto.Update;
import io.quorate.examples.kv.proto.Value;
import io.quorate.transport.Address;
import io.quorate.transport.tls.Tls;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One broker of the service. */
public final class KvServer extends KvGrpc.KvImplBase {
    private static final long REPAIR_INTERVAL_MS = 100;

    private final KvHost host;
    private final CompletableFuture<Access> access = new CompletableFuture<>();

    private KvServer(KvHost host) {
        this.host = host;
    }

    public static void main(String[] args) throws InterruptedException {
        if (args.length != 4) {
            System.err.println("Usage: KvServer ID HOST:PORT QUORUM DIRECTORY");
            System.exit(2);
        }
        Path directory = Path.of(args[3]);
        Tls tls = Channels.tlsFromEnvironment();
        var host = new KvHost(directory.resolve("partitions"), new Channels(tls));
        var server = new KvServer(host);
        QuorateBroker broker = QuorateBroker.start(
                BrokerSettings.builder(Integer.parseInt(args[0]), Address.parse(args[1]), Address.parseList(args[2]))
                        .dataDir(directory)
                        .host(host)
                        .service(server)
                        .tls(tls)
                        .build());
        server.access.complete(new Access(broker));
        Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
        CompletableFuture<Void> stopped = broker.stopped();
        while (!stopped.isDone()) {
            host.repair();
            Thread.sleep(REPAIR_INTERVAL_MS);
        }
        stopped.join();
    }

    @Override
    public void execute(Command command, StreamObserver<Value> reply) {
        respond(reply, () -> {
            access.join().requireFor(command);
            // In the caller's context, a caller that gave up would make the followers seem to fail.
            Context callers = Context.ROOT.attach();
            try {
                return host.leader(command.getPartition()).execute(command);
            } finally {
                Context.ROOT.detach(callers);
            }
        });
    }

    @Override
    public void replicate(Update update, StreamObserver<Receipt> reply) {
        respond(reply, () -> {
            access.join().requireBroker();
            return host.store(update.getPartition()).accept(update);
        });
    }

    private static <T> void respond(StreamObserver<T> reply, Supplier<T> work) {
        try {
            reply.onNext(work.get());
            reply.onCompleted();
        } catch (StatusRuntimeException e) {
            reply.onError(e);
        }
    }
}
