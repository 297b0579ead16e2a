package dev.verba.tests.process.cases;

import dev.verba.tests.support.Checkout;
import java.io.File;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import mpi.Comm;
import mpi.MPI;

/** The program of the suite's jobs. Its arguments are the transport that it must find itself on, and the cases to run. */
public final class CaseRunner {
    private static final String PACKAGE = CaseRunner.class.getPackageName();

    private CaseRunner() {}

    /** {@return every case in this package, as Class.method} */
    public static List<String> allCases() throws ClassNotFoundException {
        File folder = Checkout.classPathOf(CaseRunner.class)
                .resolve(PACKAGE.replace('.', '/'))
                .toFile();
        List<String> names = new ArrayList<>();
        for (String file : folder.list((_, name) -> name.endsWith(".class"))) {
            String type = file.replace(".class", "");
            for (Method method : load(type).getDeclaredMethods()) {
                if (method.isAnnotationPresent(Case.class)) {
                    names.add(type + "." + method.getName());
                }
            }
        }
        return names.stream().sorted().toList();
    }

    /** {@return the line that a rank prints when it is content with a case} */
    public static String passLine(String name, int rank) {
        return "passed " + name + " on rank " + rank;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        MPI.InitThread(args, MPI.THREAD_MULTIPLE);
        Comm world = MPI.COMM_WORLD;
        for (int peer = 0; peer < world.getSize(); peer++) {
            String expected = peer == world.getRank() ? "self" : args[0];
            String actual = world.getTransport(peer);
            Cases.expect(actual.equals(expected), "rank " + peer + " is reached by " + expected + "; it is " + actual);
        }
        for (String name : List.of(args).subList(1, args.length)) {
            world.setErrhandler(MPI.ERRORS_RETURN);
            int dot = name.indexOf('.');
            Class<?> type = load(name.substring(0, dot));
            type.getDeclaredMethod(name.substring(dot + 1))
                    .invoke(type.getDeclaredConstructor().newInstance());
            System.out.println(passLine(name, world.getRank()));
            world.barrier();
        }
        MPI.Finalize();
    }

    private static Class<?> load(String simpleName) throws ClassNotFoundException {
        return Class.forName(PACKAGE + "." + simpleName, false, CaseRunner.class.getClassLoader());
    }
}
