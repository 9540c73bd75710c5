package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Write;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AclChangesTest {
    private final Cluster cluster = new Cluster().start(1);

    static Acl.Builder acl(String topic) {
        return Acl.newBuilder()
                .setPermission(Acl.Permission.ALLOW)
                .setPrincipal("User:a")
                .setHost("*")
                .setOperation(Acl.Operation.READ)
                .setResourceType(Acl.ResourceType.TOPIC)
                .setPattern(Acl.Pattern.LITERAL)
                .setName(topic);
    }

    @Test
    void anAclIsStoredOnceAndOutlivesItsTopic() {
        cluster.create("t", 1, 1);
        assertThat(names(add(List.of(acl("t"), acl("t"))))).containsExactly("t");
        assertThat(add(List.of(acl("t")))).isInstanceOf(Decision.Unchanged.class);

        cluster.delete(DeleteTopic.newBuilder().setName("t"));

        assertThat(cluster.tip.acls().allows("User:a", "::1", Acl.Operation.READ, Acl.ResourceType.TOPIC, "t"))
                .isTrue();
    }

    @Test
    void oneMalformedAclFailsThemAll() {
        List<Acl.Builder> malformed = List.of(
                acl("t").clearResourceType(),
                acl("t").setPatternValue(2),
                acl("t").setOperationValue(1),
                acl("t").clearPermission(),
                acl(""),
                acl("a\nb"),
                acl("n".repeat(Limits.MAX_ACL_TEXT_CHARS + 1)),
                acl("t").setResourceType(Acl.ResourceType.CLUSTER),
                acl("t").setPrincipal("alice"),
                acl("t").clearHost(),
                acl("t").setHost("localhost"),
                acl("t").setHost("10.0.0.0/33"),
                acl("t").setHost("10.0.0.0/"),
                acl("t").setHost("fe80::1%eth0"));

        malformed.forEach(bad -> assertRefused(add(List.of(acl("good"), bad)), Reason.INVALID_REQUEST));
    }

    @Test
    void filtersRemoveWhatAnyOfThemSelects() {
        add(List.of(acl("orders"), acl("ord").setPattern(Acl.Pattern.PREFIXED), acl("u"), acl("v").setHost("::1")));

        assertThat(names(remove(List.of(like(acl("orders")).setCovering(true), like(acl("orders")), like(acl("u"))))))
                .containsExactly("orders", "u", "ord");
        assertThat(remove(List.of(like(acl("v"))))).isInstanceOf(Decision.Unchanged.class);
        assertThat(names(remove(List.of(AclFilter.newBuilder())))).containsExactly("v");
    }

    @Test
    void o1WritesAndTheTotalAreBounded() {
        assertRefused(add(numbered("t", Limits.MAX_ACLS_PER_WRITE + 1)), Reason.POLICY_VIOLATION);
        assertRefused(add(numbered("n".repeat(500), Limits.MAX_ACLS_PER_WRITE)), Reason.POLICY_VIOLATION);
        for (int i = 0; i < Limits.MAX_ACLS / Limits.MAX_ACLS_PER_WRITE; i++) {
            resultOf(add(numbered("t" + i + "-", Limits.MAX_ACLS_PER_WRITE)));
        }

        assertRefused(add(List.of(acl("more"))), Reason.POLICY_VIOLATION);
        assertRefused(remove(List.of(AclFilter.newBuilder())), Reason.POLICY_VIOLATION);
        assertRefused(
                remove(Collections.nCopies(Limits.MAX_OPEN_FILTERS_PER_WRITE + 1, like(acl("x").clearHost()))),
                Reason.POLICY_VIOLATION);
        assertThat(names(remove(Lists.transform(numbered("t0-", 1_000), AclChangesTest::like))))
                .hasSize(1_000);
    }

    @Test
    void o1AFilterMaySelectNoMoreThanAWriteMayName() {
        add(numbered("t", Limits.MAX_ACLS_PER_WRITE));
        add(List.of(acl("more")));

        assertRefused(remove(List.of(AclFilter.newBuilder())), Reason.POLICY_VIOLATION);
    }

    private static List<Acl.Builder> numbered(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> acl(prefix + i)).toList();
    }

    private static AclFilter.Builder like(Acl.Builder acl) {
        return AclFilter.newBuilder().setLike(acl);
    }

    private Decision add(List<Acl.Builder> acls) {
        Write.Builder write = Write.newBuilder();
        acls.forEach(write.getAddAclsBuilder()::addAcls);
        return cluster.write(write);
    }

    private Decision remove(List<AclFilter.Builder> filters) {
        Write.Builder write = Write.newBuilder();
        filters.forEach(write.getRemoveAclsBuilder()::addFilters);
        return cluster.write(write);
    }

    private static List<String> names(Decision decision) {
        return Lists.transform(resultOf(decision).getAclsChanged().getAclsList(), Acl::getName);
    }
}
