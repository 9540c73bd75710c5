package io.quorate.benchmarks.report;

import static io.quorate.benchmarks.plan.Contender.ETCD;
import static io.quorate.benchmarks.plan.Contender.KRAFT;
import static io.quorate.benchmarks.plan.Contender.KRAFT_ZERO_LINGER;
import static io.quorate.benchmarks.plan.Contender.QUORATE;
import static io.quorate.benchmarks.plan.Contender.ZOOKEEPER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.benchmarks.plan.Contender;
import io.quorate.benchmarks.plan.Line;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class ReportTest {
    private final List<Figure> figures = new ArrayList<>();

    private void measured(Line line, Contender system, double... runs) {
        Arrays.stream(runs).forEach(value -> figures.add(Figure.of(system, line, value)));
    }

    private String verdict() {
        return Comparison.of(figures).get(0).verdict();
    }

    @Test
    void aRateIsHeldAgainstThePeerWithTheHighestMedian() {
        measured(Line.READS, QUORATE, 250_000, 240_000, 900_000);
        measured(Line.READS, ZOOKEEPER, 10_000, 11_000, 99_000);
        measured(Line.READS, ETCD, 30_000, 20_000, 31_000);

        assertThat(Tables.of(figures))
                .contains("| 250,000 (240,000 to 900,000) | etcd: 30,000 (20,000 to 31,000) | 8.33× | ≥ 8× | yes | 3 |")
                .contains("| 11,000 (10,000 to 99,000) | 30,000 (20,000 to 31,000) |");
    }

    @Test
    void aTimeIsHeldAgainstThePeerWithTheLowestMedian() {
        measured(Line.PROPAGATION, QUORATE, 0.4, 0.6);
        measured(Line.PROPAGATION, ZOOKEEPER, 0.7);
        measured(Line.PROPAGATION, ETCD, 2);

        assertThat(Tables.of(figures)).contains("| 0.5 (0.4 to 0.6) | ZooKeeper: 0.7 | 0.714× | ≤ 0.7× | no | 1 |");
    }

    @Test
    void aTargetHoldsOnlyOnceEveryPeerHasBeenMeasured() {
        measured(Line.TOPICS, QUORATE, 40_000);
        assertThat(verdict()).isEqualTo("incomplete");
        measured(Line.TOPICS, KRAFT, 5_000);
        assertThat(verdict()).isEqualTo("incomplete");
        measured(Line.TOPICS, KRAFT_ZERO_LINGER, 10_000);
        assertThat(verdict()).isEqualTo("yes");
    }

    @Test
    void aPeerThatTheTargetDoesNotNameIsShownButNotJudgedBy() {
        measured(Line.COLD_START, QUORATE, 2);
        measured(Line.COLD_START, KRAFT, 4);
        measured(Line.COLD_START, KRAFT_ZERO_LINGER, 5);
        measured(Line.COLD_START, ZOOKEEPER, 1);

        assertThat(Tables.of(figures))
                .contains("| 2 | KRaft: 4 | 0.5× | ≤ 0.5× KRaft | yes |")
                .contains("| 4 | 5 | 1 |");
    }

    @Test
    void aLineWithNoPeerHasAnAbsoluteTarget() {
        measured(Line.BROKER_KILL, QUORATE, 600);
        assertThat(verdict()).isEqualTo("yes");
        measured(Line.BROKER_KILL, QUORATE, 1001, 1002);
        assertThat(verdict()).isEqualTo("no");
    }

    @Test
    void oneRunOverALimitBreaksIt() {
        Stream.of(0, 0, 1).forEach(count -> figures.add(new Figure(QUORATE, "Stability", "Elections", "", count, 0)));

        assertThat(Tables.of(figures)).contains("## Stability").contains("| Elections | 0 (0 to 1) |  | 0 | no |");
    }

    @Test
    void aLaterRunAddsToTheSavedFigures(@TempDir Path directory) throws IOException {
        measured(Line.WRITES_4096, KRAFT_ZERO_LINGER, 21_535.5);
        figures.add(new Figure(QUORATE, "Growth: 100,000 partitions", "Elections", "", 0, 0));
        for (Figure figure : figures) {
            new Ledger(directory).add(figure);
        }

        assertThat(new Ledger(directory).read()).isEqualTo(figures);
    }

    @Test
    void theChartDrawsBarsInProportion() throws Exception {
        measured(Line.PROPAGATION, QUORATE, 1);
        measured(Line.PROPAGATION, ETCD, 4);

        NodeList shapes = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(Chart.of(figures).getBytes(UTF_8)))
                .getElementsByTagName("rect");

        assertThat(IntStream.range(0, shapes.getLength())
                        .mapToObj(index -> ((Element) shapes.item(index)).getAttribute("width")))
                .containsExactly("100%", "80", "320");
    }
}
