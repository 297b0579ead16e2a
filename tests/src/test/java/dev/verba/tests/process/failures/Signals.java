package dev.verba.tests.process.failures;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** Signals that a process sends itself, which Java refuses to. */
@SuppressWarnings("restricted")
final class Signals {
    private static final int SIGKILL = 9;
    private static final MethodHandle KILL = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("kill"),
                    FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));

    private Signals() {}

    /** Makes a later {@link #die} prompt. */
    static void prepare() {
        send(0);
    }

    static void die() {
        send(SIGKILL);
    }

    private static void send(int signal) {
        try {
            var _ = (int) KILL.invokeExact((int) ProcessHandle.current().pid(), signal);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
