package io.quorate.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.WriteResult;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionElectTest {
    @ParameterizedTest
    @CsvSource({
        "REASON_UNSPECIFIED, ELECTION_NOT_NEEDED, DONE",
        "REASON_UNSPECIFIED, PREFERRED_LEADER_NOT_AVAILABLE, PARTLY_DONE",
        "ELECTION_NOT_NEEDED, ELIGIBLE_LEADERS_NOT_AVAILABLE, REFUSED"
    })
    void onlyAnElectionThatWasNeededCanFail(Reason first, Reason second, ExitStatus status) {
        WriteResult.Builder result = WriteResult.newBuilder();
        result.getLeadersElectedBuilder().addElectionsBuilder().setReason(first);
        result.getLeadersElectedBuilder().addElectionsBuilder().setReason(second);
        CommandFailure failure =
                PartitionElect.outcome(result.build(), Tense.DONE).failure();
        assertThat(failure == null ? ExitStatus.DONE : failure.status()).isEqualTo(status);
    }
}
