package io.quorate.cli.admin;

import io.quorate.cli.console.Line;
import io.quorate.metadata.Words;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.cli.ImageMark;
import java.util.stream.Stream;

/** A watch's batch as lines of output. */
final class ChangeLines {
    private static final String IMAGE = "IMAGE";

    private ChangeLines() {}

    static Stream<Line> of(ChangeBatch batch) {
        Stream<Line> changes = batch.getChangesList().stream()
                .map(change -> new Line(
                        change, text(change.getOffset(), change.getType().name(), Words.of(change))));
        if (batch.getKind() != ChangeBatch.Kind.IMAGE) {
            return changes;
        }
        // Without the mark, a reader would keep what was deleted before the image.
        ImageMark mark = ImageMark.newBuilder()
                .setOffset(batch.getOffset())
                .setType(IMAGE)
                .setChanges(batch.getChangesCount())
                .build();
        String details = "all that exists, in " + Words.count(batch.getChangesCount(), "change");
        return Stream.concat(Stream.of(new Line(mark, text(batch.getOffset(), IMAGE, details))), changes);
    }

    private static String text(long offset, String type, String details) {
        return "%s  %-20s  %s".formatted(offset, type, details);
    }
}
