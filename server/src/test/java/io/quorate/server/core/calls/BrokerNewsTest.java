package io.quorate.server.core.calls;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.google.protobuf.TextFormat;
import com.google.protobuf.TextFormat.ParseException;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.Cause;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class BrokerNewsTest {
    @Test
    void uncleanElectionsTakeOneLineAndOthersNone() throws ParseException {
        String clean = "records { partition_change { leader: 1 } }";
        String unclean = "records { partition_change { leader: 2 recovering: true } }";
        String recovered = "records { partition_change { recovering: false } }";
        assertThat(linesFor(Cause.ELECTION_SWEEP, clean + unclean + unclean))
                .singleElement()
                .asString()
                .contains("uncleanly")
                .endsWith(": 2");
        assertThat(linesFor(Cause.ELECTION_SWEEP, clean)).isEmpty();
        assertThat(linesFor(Cause.ISR_ALTERED, recovered)).isEmpty();
    }

    @Test
    void anUnregistrationNamesItsBrokerWhetherOrNotASweepComesFirst() throws ParseException {
        for (String first : List.of("unregister_broker", "broker_change")) {
            assertThat(linesFor(Cause.BROKER_UNREGISTERED, "records { " + first + " { broker_id: 7 } }"))
                    .containsExactly("Unregistering broker 7");
        }
    }

    private static List<String> linesFor(Cause cause, String records) throws ParseException {
        var logger = (Logger) LoggerFactory.getLogger(BrokerNews.class);
        var lines = new ListAppender<ILoggingEvent>();
        lines.start();
        logger.addAppender(lines);
        logger.setLevel(Level.INFO);
        try {
            BrokerNews.log(cause, TextFormat.parse(records, Batch.class).getRecordsList());
        } finally {
            logger.setLevel(null);
            logger.detachAppender(lines);
        }
        return lines.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
    }
}
