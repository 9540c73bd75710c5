package io.quorate.cli.options;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import io.quorate.proto.api.Replicas;
import java.util.List;

/** The value of {@code --replica-assignment}, written as for Kafka's tools. */
public record ReplicaAssignment(List<Replicas> partitions) {
    public static final String LABEL = "ID[:ID...][,...]";

    static ReplicaAssignment parse(String text) {
        return new ReplicaAssignment(Splitter.on(',')
                .splitToStream(text)
                .map(ReplicaAssignment::replicas)
                .toList());
    }

    private static Replicas replicas(String partition) {
        Replicas.Builder replicas = Replicas.newBuilder();
        for (String id : Splitter.on(':').trimResults().split(partition)) {
            checkArgument(
                    id.matches("\\d{1,9}"),
                    "'%s' is not a broker id. Write 1:2,2:3 for two partitions of two replicas.",
                    id);
            replicas.addBrokers(Integer.parseInt(id));
        }
        return replicas.build();
    }
}
