package dev.verba.tests.launcher;

import java.lang.reflect.Proxy;
import java.util.concurrent.locks.LockSupport;
import mpi.MPI;

/** Ranks that talk until they are ended. The first argument says what rank 1 does about signals. */
final class Saver {
    private Saver() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        if (rank == 1 && args[0].equals("hook")) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> save(Long.parseLong(args[1]))));
        } else if (rank == 1) {
            handle("USR1");
            handle("USR2");
        }
        MPI.COMM_WORLD.barrier();
        System.out.println("ready " + ProcessHandle.current().pid());
        while (true) {
            if (rank == 0) {
                LockSupport.parkNanos(20_000_000);
            }
            MPI.COMM_WORLD.barrier();
        }
    }

    private static void save(long millis) {
        try {
            Thread.sleep(millis);
            System.out.println("saved");
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** By reflection only because the build allows no warning. */
    private static void handle(String name) throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal");
        Class<?> handler = Class.forName("sun.misc.SignalHandler");
        Object printer = Proxy.newProxyInstance(Saver.class.getClassLoader(), new Class<?>[] {handler}, (_, _, _) -> {
            System.out.println("got " + name);
            return null;
        });
        signal.getMethod("handle", signal, handler)
                .invoke(null, signal.getConstructor(String.class).newInstance(name), printer);
    }
}
