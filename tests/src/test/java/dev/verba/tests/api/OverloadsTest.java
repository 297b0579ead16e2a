package dev.verba.tests.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import dev.verba.api.hook.MpiCall;
import dev.verba.tests.architecture.Library;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.Span;
import org.junit.jupiter.api.Test;

/** The forms that take spans, beside those that take a buffer, a count and a datatype. */
class OverloadsTest {
    /** These take a value, or take a span where they take any buffer. */
    private static final String NEEDS_NO_FORM = "MPI_(\\w+_set_attr|Pcontrol|Get_address|Win_detach|File_\\w+_end)";

    private final List<Class<?>> types = Library.CLASSES.getPackage("mpi").getClasses().stream()
            .<Class<?>>map(JavaClass::reflect)
            .filter(type -> Modifier.isPublic(type.getModifiers()))
            .toList();

    private static boolean takes(Method method, Class<?>... wanted) {
        return Stream.of(method.getParameterTypes()).anyMatch(List.of(wanted)::contains);
    }

    private static boolean takesSpans(Method method) {
        return takes(method, Span.class, Span[].class);
    }

    /** {@return the operation, with how many buffers it takes} An operation in place has fewer. */
    private static String shape(Method method) {
        long buffers = Stream.of(method.getParameterTypes())
                .filter(List.of(Object.class, Buffer.class, Span.class, Span[].class, byte[].class)::contains)
                .count();
        return method.getAnnotation(MpiCall.class).value() + "/" + buffers;
    }

    @Test
    void everyOperationOnBuffersHasAFormOnSpans() {
        List<Method> calls = types.stream()
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> method.isAnnotationPresent(MpiCall.class))
                .filter(method -> !method.getAnnotation(MpiCall.class).value().matches(NEEDS_NO_FORM))
                .toList();
        List<String> onSpans = calls.stream()
                .filter(OverloadsTest::takesSpans)
                .map(OverloadsTest::shape)
                .toList();
        List<String> onBuffers = calls.stream()
                .filter(method -> takes(method, Object.class, Buffer.class))
                .map(OverloadsTest::shape)
                .toList();
        assertTrue(
                onBuffers.containsAll(List.of("MPI_Send/1", "MPI_Allreduce/1", "MPI_Allreduce/2", "MPI_Win_create/1")));
        assertEquals(
                List.of(),
                onBuffers.stream().filter(shape -> !onSpans.contains(shape)).toList());
    }

    /** Only null fits two types that are unrelated, and no call that works has a literal null for its datatype. */
    @Test
    void noOlderCallCanBeTakenForOneOnSpans() {
        for (Class<?> type : types) {
            for (Method newer : Stream.of(type.getMethods())
                    .filter(OverloadsTest::takesSpans)
                    .toList()) {
                for (Method older : type.getMethods()) {
                    if (older.getName().equals(newer.getName())
                            && older.getParameterCount() == newer.getParameterCount()
                            && takes(older, Object.class, Buffer.class)) {
                        assertTrue(
                                differ(older.getParameterTypes(), newer.getParameterTypes()), older + " and " + newer);
                    }
                }
            }
        }
    }

    private static boolean differ(Class<?>[] older, Class<?>[] newer) {
        return IntStream.range(0, older.length)
                .anyMatch(i -> older[i].isPrimitive() != newer[i].isPrimitive()
                        || (older[i] == Datatype.class && newer[i] != Datatype.class));
    }
}
