package dev.verba.transport.rdma.verbs;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.os.Downcall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;

/** Calls a shared library's functions by name, off the data path. */
@SuppressWarnings("restricted")
final class SharedLibrary {
    private record Result(long value, int errno) {}

    private final SymbolLookup symbols;

    /** Its symbols include those of the libraries that it needs, such as the C library. */
    SharedLibrary(String name) {
        symbols = SymbolLookup.libraryLookup(name, Arena.global());
    }

    MemorySegment symbol(String function) {
        return symbols.findOrThrow(function);
    }

    boolean has(String function) {
        return symbols.find(function).isPresent();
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
        long[] a = Arrays.copyOf(arguments, Downcall.MAX_ARGUMENTS);
        try (Arena arena = Arena.ofConfined()) {
            Downcall downcall = new Downcall(arena);
            return new Result(downcall.invoke(symbol, a[0], a[1], a[2], a[3], a[4], a[5]), downcall.errno());
        }
    }
}
