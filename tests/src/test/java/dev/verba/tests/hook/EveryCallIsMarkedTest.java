package dev.verba.tests.hook;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaModifier;
import dev.verba.api.hook.MpiCall;
import dev.verba.tests.architecture.Library;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mpi.Struct;
import org.junit.jupiter.api.Test;

/** A public method that is not marked is one that tools cannot see. */
class EveryCallIsMarkedTest {
    /** Patterns for the methods that are no MPI operations, or only call one that is. */
    private static final List<String> PLAIN = List.of(
            "(CartParms|GraphParms|ShiftParms|DistGraphNeighbors|Count|Version|MPIException)\\..*",
            "(FloatComplex|DoubleComplex|FileView|UserFunction|Parameter|Link)\\..*",
            "(Category|Event|EventType)\\..*|ToolInfo\\.isWritable|EventSubscription\\.dropped",
            ".*\\.(isNull|clone|toString)",
            "(Freeable|Comm|Datatype|Info|Op|Win|File|Errhandler)\\.close|Session\\.free",
            "MPI\\.(new\\w+Buffer|slice)",
            "Comm\\.(getRequest|setObjectCodec|getTransport)",
            "Datatype\\.getSignificantContents",
            "Win\\.getMemory|(AllocatedMemory|WinMemory)\\.get.*",
            "Message\\.isNoProc",
            "(ThreadRanks|RankFailedException|Rendezvous)\\..*",
            "MPI\\.join|Library\\.cancel",
            "(Span|RecordArray|Received)\\..*|Library\\.world|Datatype\\.of|Request\\.toFuture",
            "Status\\.get(Source|Tag|Error|Index)");

    /** The methods that are made of MPI operations, which tools are to see one by one. */
    private static final String CONVENIENCES =
            "(Scalar|ScalarScan|AdjacentBlock|Halo|WholeMessage|UnequalArray|ObjectReduction|Object)Operations\\..*"
                    + "|ObjectRequest\\..*|Op\\.of\\w+s|MPI\\.(start|run|call)|(Library|Message)\\.close";

    /** Where a joined job's rank begins and ends, which tools see as their own start and finish. */
    private static final String LIFECYCLE = "Library\\.join|RankSlot\\.leave";

    @Test
    void aConvenienceReachesTheEngineThroughMarkedCallsOnly() {
        List<JavaMethod> conveniences = Library.CLASSES.getPackage("mpi").getClasses().stream()
                .flatMap(type -> type.getMethods().stream())
                .filter(method -> method.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(method -> name(method).matches(CONVENIENCES))
                .toList();
        assertTrue(conveniences.stream().anyMatch(method -> name(method).equals("ScalarOperations.allReduce")));
        for (JavaMethod method : conveniences) {
            Set<JavaCodeUnit> reached = new HashSet<>();
            follow(method, reached);
            assertFalse(method.isAnnotatedWith(MpiCall.class), method.getFullName());
            assertTrue(reached.stream().anyMatch(code -> code.isAnnotatedWith(MpiCall.class)), method.getFullName());
            assertFalse(reached.stream().anyMatch(code -> name(code).equals("LocalRank.enter")), method.getFullName());
        }
    }

    /** Collects what the code calls in its package, and looks into all of that but the marked calls. */
    private static void follow(JavaCodeUnit code, Set<JavaCodeUnit> reached) {
        if (code.getOwner().getPackageName().equals("mpi")
                && reached.add(code)
                && !code.isAnnotatedWith(MpiCall.class)
                && !name(code).matches(LIFECYCLE)) {
            code.getCallsFromSelf()
                    .forEach(call -> call.getTarget().resolveMember().ifPresent(next -> follow(next, reached)));
        }
    }

    private static String name(JavaCodeUnit code) {
        return code.getOwner().getSimpleName() + "." + code.getName();
    }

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
                .filter(name -> !name.matches(CONVENIENCES))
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
