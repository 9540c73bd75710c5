package io.quorate.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class QuestionTest {
    @Test
    void anAwaitedAnswerIsSharedAndAGivenOneIsNeverReused() {
        var question = new Question<String>(CompletableFuture::new);

        CompletableFuture<String> first = question.ask();
        assertThat(question.ask()).isSameAs(first);

        first.complete("then");
        assertThat(question.ask()).isNotDone();
    }
}
