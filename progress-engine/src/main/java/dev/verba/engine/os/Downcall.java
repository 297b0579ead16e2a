package dev.verba.engine.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Calls C functions of up to six integers or pointers, and keeps the last call's {@code errno}. One thread at a time.
 *
 * <p>Linking a signature takes tens of milliseconds, so all functions share one, which is linked when this class is first
 * used: a function ignores the registers that it does not declare. A variadic one may be called only on Linux, where its
 * arguments travel in the same registers.
 */
public final class Downcall {
    public static final int MAX_ARGUMENTS = 6;

    private static final MemoryLayout STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));

    @SuppressWarnings("restricted")
    private static final MethodHandle HANDLE = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"),
                    Linker.Option.firstVariadicArg(MAX_ARGUMENTS));

    private final MemorySegment state;

    public Downcall(Arena arena) {
        state = arena.allocate(STATE);
    }

    /** {@return the result's whole register} */
    public long invoke(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) HANDLE.invokeExact(function, state, a, b, c, d, e, f);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw new LinkageError("a downcall threw a checked exception", checked);
        }
    }

    public int errno() {
        return state.get(JAVA_INT, ERRNO);
    }

    /** {@return the result, or minus {@code errno}} A call that a signal interrupts is made again. Allocates nothing. */
    public long call(Libc function, long a, long b, long c, long d, long e, long f) {
        while (true) {
            long register = invoke(function.address, a, b, c, d, e, f);
            long result = function.returnsInt ? (int) register : register;
            if (result < 0) {
                result = -errno();
            }
            // Linux has freed the descriptor even if close was interrupted.
            if (result != -Errno.EINTR || function == Libc.close) {
                return result;
            }
        }
    }

    public long call(Libc function, long a, long b, long c, long d) {
        return call(function, a, b, c, d, 0, 0);
    }
}
