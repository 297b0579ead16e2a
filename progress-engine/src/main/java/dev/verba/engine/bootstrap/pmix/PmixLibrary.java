package dev.verba.engine.bootstrap.pmix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.os.Libc;
import dev.verba.engine.params.Param;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** The functions of {@code <pmix.h>} that a rank calls. The library stays loaded, since its threads outlive a failure. */
@SuppressWarnings("restricted")
public final class PmixLibrary {
    public static final Param<String> PATH = Param.text(
            "pmix_library",
            "libpmix.so.2",
            "a file name or path",
            "The PMIx library that a rank loads under srun --mpi=pmix or Open MPI's mpirun. Name the launcher's own if"
                    + " the system has none, or one that the launcher refuses.");

    private static final String REMEDY = "Install it (Debian: libpmix2), or set VERBA_MCA_" + PATH.name()
            + " to the path of the launcher's own libpmix.so.2. srun --mpi=pmi2 and Verba's mpiexec need no library.";

    private static final FunctionDescriptor EVENT_HANDLER = FunctionDescriptor.ofVoid(
            JAVA_LONG, JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS);

    private final Linker linker = Linker.nativeLinker();
    private final String path;
    private final SymbolLookup symbols;
    private final MethodHandle errorString;
    private final MethodHandle free;

    final MethodHandle init;
    final MethodHandle put;
    final MethodHandle commit;
    final MethodHandle fence;
    final MethodHandle get;
    final MethodHandle abort;
    final MethodHandle finalize;
    final MethodHandle registerEventHandler;

    public PmixLibrary(String path) {
        this.path = path;
        try {
            symbols = SymbolLookup.libraryLookup(path, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new BootstrapException(
                    "The launcher speaks PMIx, but the library \"" + path + "\" cannot be loaded. " + REMEDY, e);
        } catch (IllegalCallerException e) {
            throw new BootstrapException("PMIx needs java's option --enable-native-access=ALL-UNNAMED.", e);
        }
        init = link("PMIx_Init", JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG);
        put = link("PMIx_Put", JAVA_INT, JAVA_BYTE, ADDRESS, ADDRESS);
        commit = link("PMIx_Commit", JAVA_INT);
        fence = link("PMIx_Fence", JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);
        get = link("PMIx_Get", JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
        abort = link("PMIx_Abort", JAVA_INT, JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG);
        finalize = link("PMIx_Finalize", JAVA_INT, ADDRESS, JAVA_LONG);
        registerEventHandler = link(
                "PMIx_Register_event_handler",
                JAVA_INT,
                ADDRESS,
                JAVA_LONG,
                ADDRESS,
                JAVA_LONG,
                ADDRESS,
                ADDRESS,
                ADDRESS);
        errorString = link("PMIx_Error_string", ADDRESS, JAVA_INT);
        free = linkFree();
    }

    private MethodHandle link(String name, MemoryLayout result, MemoryLayout... arguments) {
        MemorySegment function = symbols.find(name)
                .orElseThrow(() -> new BootstrapException(
                        "\"" + path + "\" is not the PMIx library: it has no " + name + ". " + REMEDY));
        return linker.downcallHandle(function, FunctionDescriptor.of(result, arguments));
    }

    /** The linker's own lookup would give libc's, which must not be handed the memory of a preloaded allocator. */
    private MethodHandle linkFree() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment inUse = MemorySegment.ofAddress(
                    Libc.dlsym.call(0, arena.allocateFrom("free").address()));
            return linker.downcallHandle(inUse, FunctionDescriptor.ofVoid(ADDRESS));
        }
    }

    String path() {
        return path;
    }

    /** {@return the {@code pmix_status_t} of one of this library's functions} */
    static int call(MethodHandle function, Object... arguments) {
        return (int) invoke(function, arguments);
    }

    void free(MemorySegment memory) {
        invoke(free, memory);
    }

    String describe(int status) {
        return ((MemorySegment) invoke(errorString, status))
                        .reinterpret(Long.MAX_VALUE)
                        .getString(0) + " (" + status + ")";
    }

    /** {@return a {@code pmix_notification_fn_t} that runs the action} It must not throw, which would crash the JVM. */
    MemorySegment eventHandler(Runnable action) {
        try {
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            return linker.upcallStub(
                    MethodHandles.dropArguments(
                            run, 0, EVENT_HANDLER.toMethodType().parameterList()),
                    EVENT_HANDLER,
                    Arena.global());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Every Runnable has run", e);
        }
    }

    private static Object invoke(MethodHandle function, Object... arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException("C throws nothing", e);
        }
    }
}
