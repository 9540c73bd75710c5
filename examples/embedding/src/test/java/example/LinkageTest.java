package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.AccessTarget;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps Quorate's version floors true, also on the paths that no test here runs. Your project needs no such test. */
class LinkageTest {
    private static final String SHARED_WITH_THE_HOST = "(io\\.grpc|com\\.google\\.(common|protobuf)|org\\.slf4j)\\..*";

    @Test
    void allThatQuorateUsesIsInThisProjectsLibraries() {
        JavaClasses quorate = new ClassFileImporter().importPackages("io.quorate");
        assertTrue(quorate.contain("io.quorate.broker.QuorateBroker"));

        Set<String> missing = new TreeSet<>();
        for (JavaClass user : quorate) {
            user.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                    .filter(type -> isShared(type) && !isOnClassPath(type))
                    .forEach(type -> missing.add(user.getName() + " needs " + type.getName()));
            user.getAccessesFromSelf().stream()
                    .map(access -> access.getTarget())
                    .filter(target -> lineage(target.getOwner()).anyMatch(LinkageTest::isShared) && !exists(target))
                    .forEach(target -> missing.add(user.getName() + " needs " + target.getFullName()));
        }
        assertEquals("", String.join("\n", missing));
    }

    private static boolean isShared(JavaClass type) {
        return type.getName().matches(SHARED_WITH_THE_HOST);
    }

    private static boolean isOnClassPath(JavaClass type) {
        return ClassLoader.getSystemResource(type.getName().replace('.', '/') + ".class") != null;
    }

    private static Stream<JavaClass> lineage(JavaClass type) {
        return type.getAllClassesSelfIsAssignableTo().stream();
    }

    /** The JVM links by the return type too. */
    private static boolean exists(AccessTarget target) {
        return lineage(target.getOwner())
                .flatMap(type -> type.getMembers().stream())
                .anyMatch(member -> member.getName().equals(target.getName()) && sameType(member, target));
    }

    private static boolean sameType(JavaMember member, AccessTarget target) {
        if (target instanceof AccessTarget.CodeUnitAccessTarget call) {
            return member instanceof JavaCodeUnit code
                    && code.getRawParameterTypes().equals(call.getRawParameterTypes())
                    && code.getRawReturnType().equals(call.getRawReturnType());
        }
        return member instanceof JavaField field
                && field.getRawType().equals(((AccessTarget.FieldAccessTarget) target).getRawType());
    }
}
