package dev.verba.transport.rdma.verbs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls a shared library's functions by name, off the data path.
 *
 * <p>Linking a signature generates code, which every rank would wait for at start-up, so all calls share one: six
 * integer registers in, one out. On 64-bit Linux a function ignores the registers that it does not declare.
 */
@SuppressWarnings("restricted")
final class Library {
    private static final int ARGUMENTS = 6;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));
    private static final long ERRNO = CStruct.offset(Linker.Option.captureStateLayout(), "errno");

    private record Result(long value, int errno) {}

    private final SymbolLookup symbols;

    /** Its symbols include those of the libraries that it needs, such as the C library. */
    Library(String name) {
        symbols = SymbolLookup.libraryLookup(name, Arena.global());
    }

    MemorySegment symbol(String function) {
        return symbols.findOrThrow(function);
    }

    /** For a function that returns an {@code int}, or nothing. */
    int call(String function, long... arguments) {
        return (int) invoke(function, arguments).value();
    }

    /** For a function that returns 0, and otherwise an errno, or -1 with errno set. */
    void check(String function, long... arguments) throws VerbsException {
        Result result = invoke(function, arguments);
        int status = (int) result.value();
        if (status != 0) {
            throw failure(function, status > 0 ? status : result.errno());
        }
    }

    /** For a function that returns a pointer, or null with errno set. */
    long create(String function, long... arguments) throws VerbsException {
        Result result = invoke(function, arguments);
        if (result.value() == 0) {
            throw failure(function, result.errno());
        }
        return result.value();
    }

    /** For a function that returns a constant string. */
    String text(String function, long... arguments) {
        return NativeMemory.ALL.getString(invoke(function, arguments).value());
    }

    VerbsException failure(String function, int errno) {
        return new VerbsException(function, errno, text("strerror", errno));
    }

    private Result invoke(String function, long[] arguments) {
        MemorySegment symbol = symbol(function);
        long[] a = Arrays.copyOf(arguments, ARGUMENTS);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            long value = (long) CALL.invokeExact(symbol, state, a[0], a[1], a[2], a[3], a[4], a[5]);
            return new Result(value, state.get(JAVA_INT, ERRNO));
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }
}
