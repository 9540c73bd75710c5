package io.quorate.metadata;

import static io.quorate.metadata.TestLog.addAcl;
import static io.quorate.metadata.TestLog.reloaded;
import static io.quorate.metadata.TestLog.removeAcl;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.Acl;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AclsTest {
    private final TestLog log = new TestLog();

    @ParameterizedTest
    @CsvSource(textBlock = """
            User:a * READ TOPIC LITERAL orders,          true
            User:a * READ TOPIC LITERAL order,           false
            User:a * READ TOPIC LITERAL *,               true
            User:a * READ TOPIC PREFIXED ord,            true
            User:a * READ TOPIC PREFIXED orders,         true
            User:a * READ TOPIC PREFIXED orders2,        false
            User:a * READ TOPIC PREFIXED *,              false
            User:a * READ GROUP LITERAL orders,          false
            User:* * READ TOPIC LITERAL orders,          true
            User:b * READ TOPIC LITERAL orders,          false
            User:a * ALL TOPIC LITERAL orders,           true
            User:a * WRITE TOPIC LITERAL orders,         false
            User:a 10.1.2.3 READ TOPIC LITERAL orders,   true
            User:a 10.1.2.30 READ TOPIC LITERAL orders,  false
            """)
    void anAclAllowsOrDeniesJustWhatItMatches(String rule, boolean matches) {
        log.append(addAcl(1, "ALLOW " + rule));
        assertThat(allows("10.1.2.3", Acl.Operation.READ)).isEqualTo(matches);

        log.append(removeAcl(1), addAcl(2, "ALLOW User:* * ALL TOPIC PREFIXED o"), addAcl(3, "DENY " + rule));
        assertThat(allows("10.1.2.3", Acl.Operation.READ)).isEqualTo(!matches);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            10.1.2.0/23,    10.1.3.255,       true
            10.1.2.0/23,    10.1.4.0,         false
            10.1.2.9/24,    10.1.2.1,         true
            0.0.0.0/0,      200.0.0.1,        true
            0.0.0.0/0,      ::1,              false
            ::/0,           10.1.2.3,         false
            10.1.2.3,       ::ffff:10.1.2.3,  true
            ::1,            0:0:0:0:0:0:0:1,  true
            fe80::/10,      fe80::1%nowhere,  true
            127.0.0.1,      localhost,        false
            *,              '',               false
            *,              /10.0.0.1,        false
            """)
    void hostsAreComparedAsAddresses(String host, String client, boolean allowed) {
        log.append(addAcl(1, "ALLOW User:a " + host + " READ TOPIC LITERAL orders"));

        assertThat(allows(client, Acl.Operation.READ)).isEqualTo(allowed);
    }

    @ParameterizedTest
    @CsvSource({
        "READ, DESCRIBE",
        "WRITE, DESCRIBE",
        "DELETE, DESCRIBE",
        "ALTER, DESCRIBE",
        "ALTER_CONFIGS, DESCRIBE_CONFIGS"
    })
    void onlyAnAllowImpliesDescribing(Acl.Operation operation, Acl.Operation implied) {
        log.append(
                addAcl(1, "ALLOW User:a * " + operation + " TOPIC LITERAL orders"),
                addAcl(2, "DENY User:a * " + operation + " TOPIC LITERAL orders"));

        assertThat(Acl.Operation.values())
                .filteredOn(each -> allows("::1", each))
                .containsExactly(implied);
    }

    @Test
    void oneAclAmongTenThousandDecidesUntilItIsRemoved() {
        log.append(IntStream.range(0, 10_000)
                .mapToObj(i -> addAcl(i, "ALLOW User:a 10.0." + i / 100 + "." + i % 100 + " READ TOPIC LITERAL orders"))
                .toList());
        assertThat(allows("10.0.12.34", Acl.Operation.READ)).isTrue();

        MetadataDelta delta = log.append(removeAcl(1234));

        assertThat(allows("10.0.12.34", Acl.Operation.READ)).isFalse();
        assertThat(allows("10.0.12.35", Acl.Operation.READ)).isTrue();
        assertThat(delta.aclsChanged()).isTrue();
        assertThat(MetadataDelta.between(delta.before(), delta.after()).aclsChanged())
                .isTrue();
        assertThat(MetadataDelta.between(log.image, reloaded(log.image)).aclsChanged())
                .isFalse();
        assertThat(log.create("t", 1, 1).aclsChanged()).isFalse();
    }

    private boolean allows(String host, Acl.Operation operation) {
        return log.image.acls().allows("User:a", host, operation, Acl.ResourceType.TOPIC, "orders");
    }
}
