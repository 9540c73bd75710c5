package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.metadata.FormatLevel;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.RegisterBroker;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormatLevelTest {
    private final Cluster cluster = new Cluster();

    private RegisterBroker.Builder reading(int id, int minLevel, int maxLevel) {
        return cluster.registration(id)
                .addFeatures(FormatLevel.supported().toBuilder()
                        .setMinLevel(minLevel)
                        .setMaxLevel(maxLevel));
    }

    private int raisedTo(int controllersLevel) {
        Decision.Append raise = Controller.raiseFormat(cluster.tip, controllersLevel);
        return raise == null
                ? FormatLevel.of(cluster.tip)
                : raise.records().get(0).getFeatureLevel().getLevel();
    }

    @Test
    void theLevelRisesOnlyAsFarAsTheOldestControllerOrBrokerReads() {
        resultOf(cluster.register(reading(1, 1, 3)));
        assertThat(List.of(raisedTo(0), raisedTo(1), raisedTo(2), raisedTo(4))).containsExactly(1, 1, 2, 3);

        resultOf(cluster.register(reading(2, 1, 1)));
        assertThat(raisedTo(4)).isEqualTo(1);
    }

    @Test
    void aBrokerThatCannotReadTheLevelIsRefused() {
        assertRefused(cluster.register(reading(1, 2, 3)), Reason.UNSUPPORTED_VERSION);
    }

    @Test
    void aLevelThatIsInForceIsNotLoggedAgain() {
        assertThat(Controller.raiseFormat(cluster.tip, FormatLevel.of(cluster.tip)))
                .isNull();
    }

    @Test
    void aBrokersOtherFeaturesDoNotHoldTheLevelBack() {
        RegisterBroker.Builder request = cluster.registration(1);
        cluster.tip
                .features()
                .forEach((name, level) -> request.addFeaturesBuilder()
                        .setName(name)
                        .setMaxLevel(name.equals(FormatLevel.FEATURE) ? Short.MAX_VALUE : level));
        resultOf(cluster.register(request));

        assertThat(raisedTo(4)).isEqualTo(4);
    }
}
