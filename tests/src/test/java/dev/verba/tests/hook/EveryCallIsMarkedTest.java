package dev.verba.tests.hook;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import dev.verba.api.hook.MpiCall;
import dev.verba.tests.architecture.Library;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;
import mpi.Struct;
import org.junit.jupiter.api.Test;

/** A public method that is not marked is one that tools cannot see. */
class EveryCallIsMarkedTest {
    /** Patterns for the methods that are no MPI operations, or only call one that is. */
    private static final List<String> PLAIN = List.of(
            "(CartParms|GraphParms|ShiftParms|DistGraphNeighbors|Count|Version|MPIException)\\..*",
            "(FloatComplex|DoubleComplex|FileView|UserFunction)\\..*",
            ".*\\.(isNull|clone|toString)",
            "Freeable\\.close|Session\\.free",
            "MPI\\.(new\\w+Buffer|slice)",
            "Comm\\.(getRequest|getTransport)",
            "Datatype\\.getSignificantContents",
            "Win\\.getMemory|(AllocatedMemory|WinMemory)\\.get.*",
            "Message\\.isNoProc",
            "(ThreadRanks|RankFailedException)\\..*",
            "Span\\..*|Library\\.(world|close)|MPI\\.start",
            "(Scalar|ScalarScan|AdjacentBlock)Operations\\..*",
            "Status\\.get(Source|Tag|Error|Index)");

    @Test
    void everyPublicMethodIsAnMpiCallOrPlain() {
        List<String> unmarked = Library.CLASSES.getPackage("mpi").getClasses().stream()
                .<Class<?>>map(JavaClass::reflect)
                .filter(type -> Modifier.isPublic(type.getModifiers()))
                .filter(type -> !Struct.class.isAssignableFrom(type) && !Struct.Data.class.isAssignableFrom(type))
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.isSynthetic())
                .filter(method -> !Modifier.isAbstract(method.getModifiers()))
                .filter(method -> !method.isAnnotationPresent(MpiCall.class))
                .map(method -> method.getDeclaringClass().getSimpleName() + "." + method.getName())
                .toList();
        assertEquals(
                List.of(),
                unmarked.stream()
                        .filter(name -> PLAIN.stream().noneMatch(name::matches))
                        .toList());
        assertEquals(
                List.of(),
                PLAIN.stream()
                        .filter(pattern -> unmarked.stream().noneMatch(name -> name.matches(pattern)))
                        .toList(),
                "patterns that match nothing");
    }
}
