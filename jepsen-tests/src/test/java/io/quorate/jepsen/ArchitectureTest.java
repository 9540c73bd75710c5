package io.quorate.jepsen;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
            .importPackages("io.quorate");

    private static final String[] CORES = {
        "io.quorate.raft..",
        "io.quorate.metadata..",
        "io.quorate.controller..",
        "io.quorate.transport",
        "io.quorate..core.."
    };

    @Test
    void coresHaveNoThreadsOrIo() {
        Pattern forbidden = Pattern.compile(String.join(
                "|",
                "java\\.lang\\.(Thread|Process).*",
                "java\\.util\\.(Timer|concurrent\\.(Executors|ExecutorService|Scheduled|ThreadLocalRandom|locks)).*",
                "java\\.(io\\.File|nio\\.(file|channels)|net\\..*Socket|security).*",
                "org\\.rocksdb\\..*",
                "io\\.grpc\\.(netty|stub|ManagedChannel|Server).*",
                "io\\.quorate\\.(log|transport\\.grpc)\\..*"));
        noClasses()
                .that()
                .resideInAnyPackage(CORES)
                .should()
                .dependOnClassesThat(DescribedPredicate.<JavaClass>describe(
                        "do IO or run threads",
                        type -> forbidden.matcher(type.getName()).matches()))
                .check(PRODUCT);
    }

    @Test
    void coresAreHandedTheirTimeAndChance() {
        Pattern forbidden = Pattern.compile(
                "java\\.(lang\\.System\\.(nanoTime|currentTimeMillis)|lang\\.Math\\.random|time\\.\\w+\\.(now|system)|util\\.UUID\\.randomUUID|util\\.\\w*Random\\.<init>).*");
        noClasses()
                .that()
                .resideInAnyPackage(CORES)
                .should()
                .accessTargetWhere(DescribedPredicate.<JavaAccess<?>>describe(
                        "it is a clock or a source of chance",
                        access -> forbidden
                                .matcher(access.getTarget().getFullName())
                                .matches()))
                .check(PRODUCT);
    }

    /** With two cores it has one thread, and a node that waited there behind a blocked task would never exit. */
    @Test
    void nothingRunsInTheCommonPool() {
        Pattern forbidden = Pattern.compile("java\\.util\\..*(Async\\((?!.*Executor)|\\.commonPool|\\.parallel).*");
        noClasses()
                .should()
                .accessTargetWhere(DescribedPredicate.<JavaAccess<?>>describe(
                        "it uses the common pool",
                        access -> forbidden
                                .matcher(access.getTarget().getFullName())
                                .matches()))
                .check(PRODUCT);
    }

    @Test
    void onlyTheBridgeUsesKafkaAndNothingOfItsControllerOrRaft() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.quorate.kafka..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
                .check(PRODUCT);
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.kafka.controller..", "org.apache.kafka.raft..", "org.apache.kafka.image..")
                .check(PRODUCT);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.quorate.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void whatGoesIntoOtherProgramsBringsNoStorageOrLoggingBackEnd() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "io.quorate.client..", "io.quorate.broker..", "io.quorate.transport..", "io.quorate.metadata..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.rocksdb..",
                        "ch.qos.logback..",
                        "java.util.logging..",
                        "io.quorate.raft..",
                        "io.quorate.server..")
                .check(PRODUCT);
    }
}
