package dev.verba.tests.process.cases;

import java.lang.reflect.Array;
import java.util.Objects;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * A file of cases. To add one, put a subclass in this package and mark its methods with {@link Case}; it is found by
 * itself. A case uses only the public API and the JDK, throws if it is unhappy, and leaves no message unreceived. It also
 * runs under emulation at about 20 MB/s, where no message may exceed 64 MiB.
 */
abstract class Cases {
    static final int KIB = 1 << 10;
    static final int MIB = 1 << 20;

    private static final int SIGNAL_TAG = 32_000;

    final Intracomm world = MPI.COMM_WORLD;
    final int rank = world.getRank();
    final int size = world.getSize();
    final int left = (rank + size - 1) % size;
    final int right = (rank + 1) % size;

    /** Returns once the source has come this far. All that it sent before has then arrived or been announced. */
    final void signal(int dest, int source) {
        world.sendRecv(null, 0, MPI.BYTE, dest, SIGNAL_TAG, null, 0, MPI.BYTE, source, SIGNAL_TAG);
    }

    static Datatype committed(Datatype type) {
        type.commit();
        return type;
    }

    static void expect(boolean condition, String what) {
        if (!condition) {
            throw new AssertionError("not so: " + what);
        }
    }

    static void expectEqual(long expected, long actual, String what) {
        if (expected != actual) {
            throw new AssertionError(what + " is " + actual + ", not " + expected);
        }
    }

    /** Compares two arrays of one type. */
    static void expectArray(Object expected, Object actual, String what) {
        if (!Objects.deepEquals(expected, actual)) {
            int at = 0;
            while (element(expected, at).equals(element(actual, at))) {
                at++;
            }
            throw new AssertionError(
                    what + ": element " + at + " is " + element(actual, at) + ", not " + element(expected, at));
        }
    }

    private static Object element(Object array, int index) {
        return Array.get(array, index);
    }

    static void expectError(int errorClass, Runnable call) {
        try {
            call.run();
        } catch (MPIException e) {
            expectEqual(errorClass, e.getErrorClass(), "the class of \"" + e.getMessage() + "\"");
            return;
        }
        throw new AssertionError("no error of class " + errorClass + " was raised");
    }
}
