package io.quorate.jepsen.chaos;

import static io.quorate.jepsen.chaos.History.Outcome.DONE;
import static io.quorate.jepsen.chaos.History.Outcome.REFUSED;
import static io.quorate.jepsen.chaos.History.Outcome.UNAVAILABLE;
import static io.quorate.jepsen.chaos.History.Outcome.UNKNOWN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.html.HtmlEscapers;
import com.google.common.io.Resources;
import com.google.common.math.LongMath;
import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Draws a run as one HTML page that needs nothing else: each call's latency, over the leaders and the faults. */
final class Timeline {
    private static final int MIN_WIDTH = 1100;
    private static final int MIN_PIXELS_PER_SECOND = 8;
    private static final int TOP = 12;
    private static final int DECADE_HEIGHT = 64;
    private static final List<String> DECADES = List.of("1 ms", "10 ms", "100 ms", "1 s", "10 s");
    private static final int PLOT_BOTTOM = TOP + DECADE_HEIGHT * DECADES.size() - DECADE_HEIGHT / 2;
    private static final int LANES_TOP = PLOT_BOTTOM + 30;
    private static final int LANE_HEIGHT = 17;
    private static final int TICK_LABEL_WIDTH = 40;

    private final Report report;
    private final History history;
    private final List<Fault> lanes;
    private final long endMs;
    private final int width;
    private final int height;
    private final StringBuilder labels = new StringBuilder();
    private final StringBuilder chart = new StringBuilder();

    Timeline(Report report) {
        this.report = report;
        this.history = report.history();
        this.lanes = List.copyOf(report.plan().faults());
        this.endMs = 1000
                + Stream.concat(
                                history.calls().stream().map(History.Call::endedMs),
                                history.strikes().stream().map(History.Strike::endedMs))
                        .reduce(0L, Math::max);
        this.width = (int) Math.max(MIN_WIDTH, endMs * MIN_PIXELS_PER_SECOND / 1000);
        this.height = laneTop(lanes.size() + 1) + 4;
    }

    String html() throws IOException {
        drawAxes();
        drawFaults();
        drawLeaders();
        drawCalls();
        return Resources.toString(Resources.getResource(Timeline.class, "timeline.html"), UTF_8)
                .replace("{{title}}", report.title())
                .replace("{{verdict}}", report.problems().isEmpty() ? "passed" : "failed")
                .replace(
                        "{{start}}",
                        history.start.truncatedTo(ChronoUnit.MILLIS).toString())
                .replace("{{width}}", Integer.toString(width))
                .replace("{{height}}", Integer.toString(height))
                .replace("{{calls}}", items(report.callsByOutcome()))
                .replace("{{figures}}", items(report.figures()))
                .replace("{{labels}}", labels)
                .replace("{{chart}}", chart)
                .replace(
                        "{{problems}}",
                        report.problems().stream()
                                .map(problem -> "<pre>" + escape(problem) + "</pre>")
                                .collect(joining()));
    }

    private void drawAxes() {
        for (int decade = 0; decade < DECADES.size(); decade++) {
            int y = y(LongMath.pow(10, decade));
            label(y + 4, DECADES.get(decade));
            draw("<path class='grid' d='M0 %dH%d'/>", y, width);
        }
        int stepSeconds = endMs < 60_000 ? 5 : 10;
        for (long second = 0; x(second * 1000) + TICK_LABEL_WIDTH < width; second += stepSeconds) {
            int x = x(second * 1000);
            draw("<path class='grid' d='M%d %dV%dM%1$d %dV%d'/>", x, TOP, PLOT_BOTTOM + 18, LANES_TOP, height);
            draw("<text x='%d' y='%d'>%d s</text>", x + 3, PLOT_BOTTOM + 18, second);
        }
    }

    private void drawFaults() {
        Map<Fault, Long> counts = report.faultsByKind();
        for (Fault fault : lanes) {
            int top = laneTop(lanes.indexOf(fault) + 1);
            label(top + 12, words(fault) + " × " + counts.getOrDefault(fault, 0L));
            draw("<path class='grid' d='M0 %dH%d'/>", top - 1, width);
        }
        for (History.Strike strike : history.strikes()) {
            int x = x(strike.beganMs());
            int length = Math.max(2, x(strike.endedMs()) - x);
            draw("<rect class='shade' x='%d' y='%d' width='%d' height='%d'/>", x, TOP, length, PLOT_BOTTOM - TOP);
            String note = "%s to %s s: %s"
                    .formatted(History.seconds(strike.beganMs()), History.seconds(strike.endedMs()), strike.detail());
            bar(lanes.indexOf(strike.fault()) + 1, x, length, words(strike.fault().family), note);
        }
    }

    private void drawLeaders() {
        label(laneTop(0) + 12, "latest leader");
        List<History.Reign> reigns = history.reigns();
        for (int i = 0; i < reigns.size(); i++) {
            History.Reign reign = reigns.get(i);
            int x = x(reign.beganMs());
            int length = Math.max(1, x(i + 1 < reigns.size() ? reigns.get(i + 1).beganMs() : endMs) - x - 1);
            bar(0, x, length, "leader", "controller-%d leads term %d".formatted(reign.leader(), reign.term()));
            if (length > 16) {
                draw("<text class='on-bar' x='%d' y='%d'>%d</text>", x + 3, laneTop(0) + 11, reign.leader());
            }
        }
    }

    /** A pixel is drawn once for each outcome, which keeps the page of a long run small. The worst go on top. */
    private void drawCalls() {
        List<History.Call> calls = history.calls();
        for (History.Outcome outcome : List.of(REFUSED, DONE, UNAVAILABLE, UNKNOWN)) {
            String dots = calls.stream()
                    .filter(call -> call.outcome() == outcome)
                    .map(call -> "M" + x(call.beganMs()) + " " + y(call.endedMs() - call.beganMs()) + "h0")
                    .distinct()
                    .collect(joining());
            draw("<path class='dots %s' d='%s'/>", words(outcome), dots);
        }
    }

    private void bar(int lane, int x, int length, String style, String note) {
        draw(
                "<rect class='%s' x='%d' y='%d' width='%d' height='%d' rx='2'><title>%s</title></rect>",
                style, x, laneTop(lane) + 1, length, LANE_HEIGHT - 4, escape(note));
    }

    private void label(int y, String text) {
        labels.append(String.format(Locale.ROOT, "<text x='132' y='%d'>%s</text>\n", y, text));
    }

    @FormatMethod
    private void draw(String element, Object... values) {
        chart.append(String.format(Locale.ROOT, element, values)).append('\n');
    }

    private int x(long ms) {
        return (int) (ms * width / endMs);
    }

    private static int y(long latencyMs) {
        return Math.max(TOP, PLOT_BOTTOM - 4 - (int) (DECADE_HEIGHT * Math.log10((double) Math.max(1, latencyMs))));
    }

    private static int laneTop(int lane) {
        return LANES_TOP + lane * LANE_HEIGHT;
    }

    private static String items(Map<?, Long> counts) {
        return counts.entrySet().stream()
                .map(count -> String.format(
                        Locale.ROOT, "<li class='%s'><b>%,d</b> %1$s</li>", words(count.getKey()), count.getValue()))
                .collect(joining());
    }

    private static String words(Object name) {
        return Ascii.toLowerCase(name.toString()).replace('_', ' ');
    }

    private static String escape(String text) {
        return HtmlEscapers.htmlEscaper().escape(text);
    }
}
