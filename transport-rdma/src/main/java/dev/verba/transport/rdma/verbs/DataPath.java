package dev.verba.transport.rdma.verbs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Calls the functions that post and poll, which all take three arguments and return an int. Allocates nothing. */
@SuppressWarnings("restricted")
final class DataPath {
    private static final FunctionDescriptor SIGNATURE =
            FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(SIGNATURE);
    private static final MethodHandle BRIEF_CALL =
            Linker.nativeLinker().downcallHandle(SIGNATURE, Linker.Option.critical(false));

    private DataPath() {}

    /** For a function that may work in the kernel, as a software device's {@code post_send} does. */
    static int call(MemorySegment function, long first, long second, long third) {
        try {
            return (int) CALL.invokeExact(function, first, second, third);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }

    /** For a function that returns at once: it is cheaper, but the garbage collector waits for it. */
    static int callBriefly(MemorySegment function, long first, long second, long third) {
        try {
            return (int) BRIEF_CALL.invokeExact(function, first, second, third);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }
}
