package dev.verba.tests.architecture;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Many ranks can share a JVM only if the engine and the transports keep nothing in statics. The bootstrap is exempt, as
 * it stands for the process. Final arrays pass as constant tables.
 */
class StaticStateTest {
    private static final List<Class<?>> MUTABLE_JDK_TYPES =
            List.of(ThreadLocal.class, StringBuilder.class, Buffer.class, Random.class, Thread.class);

    @Test
    void theEngineAndTheTransportsHaveNoMutableStatics() {
        List<Class<?>> types = Library.CLASSES.stream()
                .filter(type -> type.getName().matches("dev\\.verba\\.(engine|transport)\\.(?!bootstrap\\.).*"))
                .<Class<?>>map(JavaClass::reflect)
                .toList();
        assertTrue(types.stream().anyMatch(type -> type.getName().startsWith("dev.verba.transport.")));
        assertEquals(
                List.of(),
                types.stream().flatMap(StaticStateTest::mutableStatics).toList());
    }

    @Test
    void eachKindOfMutableStaticWouldBeNoticed() {
        assertEquals(
                List.of("ATOMIC", "HOLDER", "LIST", "plain"),
                mutableStatics(Offender.class).map(Field::getName).sorted().toList());
    }

    static final class Offender {
        static final AtomicLong ATOMIC = new AtomicLong();
        static final List<String> LIST = new ArrayList<>();
        static final Offender HOLDER = new Offender();
        static final List<String> CONSTANT = List.of("a");
        static int plain;

        int changing;
    }

    private static Stream<Field> mutableStatics(Class<?> type) {
        return Stream.of(type.getDeclaredFields())
                .filter(field -> Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
                .filter(field -> isMutable(field, new HashSet<>()) || holdsMutableCollection(field));
    }

    private static boolean isMutable(Field field, Set<Class<?>> seen) {
        Class<?> type = field.getType();
        if (!Modifier.isFinal(field.getModifiers())
                || type.getPackageName().matches("java\\.util\\.concurrent(\\..*)?")
                || MUTABLE_JDK_TYPES.stream().anyMatch(mutable -> mutable.isAssignableFrom(type))) {
            return true;
        }
        return type.getName().startsWith("dev.verba.")
                && seen.add(type)
                && Stream.of(type.getDeclaredFields())
                        .anyMatch(inner -> !Modifier.isStatic(inner.getModifiers()) && isMutable(inner, seen));
    }

    private static boolean holdsMutableCollection(Field field) {
        if (!Collection.class.isAssignableFrom(field.getType()) && !Map.class.isAssignableFrom(field.getType())) {
            return false;
        }
        try {
            field.setAccessible(true);
            return !field.get(null).getClass().getName().matches(".*(Immutable|Unmodifiable|Empty).*");
        } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
        }
    }
}
