import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.IntStream;
import mpi.*;

/** Runs each public method of the classes that it is given, on four ranks, between an Init and a Finalize of its own. */
public class Habits {
    static Intracomm world;
    static int rank;
    static int size;
    static int next;
    static int previous;
    static int partner;
    static String[] given;

    public static void main(String[] args) throws Throwable {
        given = args;
        for (String name : MPI.Init(args)) {
            Method[] methods = Class.forName(name.split("#")[0]).getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::getName));
            for (Method method : methods) {
                if (Modifier.isPublic(method.getModifiers())
                        && (!name.contains("#") || name.endsWith("#" + method.getName()))) {
                    run(method);
                }
            }
        }
    }

    private static void run(Method method) throws Throwable {
        MPI.Init(given);
        world = MPI.COMM_WORLD;
        rank = world.Rank();
        size = world.Size();
        next = (rank + 1) % size;
        previous = (rank + size - 1) % size;
        partner = rank ^ 1;
        try {
            method.invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
        MPI.Finalize();
        System.out.println("passed " + method.getName() + " " + rank);
    }

    static void same(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new AssertionError("expected and actual: " + Arrays.deepToString(new Object[] {expected, actual}));
        }
    }

    static void fails(String text, Runnable call) {
        try {
            call.run();
        } catch (MPIException e) {
            if (!e.getMessage().contains(text)) {
                throw new AssertionError("the message lacks \"" + text + "\"", e);
            }
            return;
        }
        throw new AssertionError("it did not fail with \"" + text + "\"");
    }

    static int[] ints(int... values) {
        return values;
    }

    /** So many numbers, from the first on. */
    static int[] from(int first, int count) {
        return IntStream.range(first, first + count).toArray();
    }

    static int[] poisoned(int count) {
        return IntStream.range(0, count).map(i -> -9).toArray();
    }
}
