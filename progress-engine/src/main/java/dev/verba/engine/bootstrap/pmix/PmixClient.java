package dev.verba.engine.bootstrap.pmix;

import static dev.verba.engine.bootstrap.pmix.PmixAbi.INFO;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_APPNUM;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_BOOL;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_BYTE_OBJECT;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_COLLECT_DATA;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_ERR_LOST_CONNECTION;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_ERR_LOST_CONNECTION_TO_SERVER;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_GLOBAL;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_HOSTNAME;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_INT;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_JOB_SIZE;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_RANK_WILDCARD;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_STRING;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_SUCCESS;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_TIMEOUT;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PMIX_UINT32;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.PROC;
import static dev.verba.engine.bootstrap.pmix.PmixAbi.VALUE;
import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.Exit;
import dev.verba.engine.os.Uninterruptibly;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;

/** The launcher's PMIx server, reached through libpmix. A process has one at most. */
public final class PmixClient implements PmixServer {
    /** How the names of Slurm's jobs begin. */
    public static final String SLURM = "slurm.";

    private static final long RANK = PROC.byteOffset(groupElement("rank"));
    private static final long TYPE = VALUE.byteOffset(groupElement("type"));
    private static final long DATA = VALUE.byteOffset(groupElement("data"));
    private static final long SIZE = VALUE.byteOffset(groupElement("data"), groupElement("bo"), groupElement("size"));
    private static final long INFO_VALUE = INFO.byteOffset(groupElement("value"));

    /** A server answers by itself, so only one that has gone takes this long. */
    private static final int FETCH_SECONDS = 300;

    private static final Duration ABORT_TIME = Duration.ofSeconds(5);

    private final PmixLibrary library;
    private final MemorySegment self = Arena.global().allocate(PROC);
    private final int rank;
    private final int size;

    /** Keeps PMIx_Finalize from freeing what another thread's call is using. */
    private final ReadWriteLock calls = new ReentrantReadWriteLock();

    private boolean finalized;
    private volatile boolean leaving;

    PmixClient(PmixLibrary library) {
        this.library = library;
        int status = PmixLibrary.call(library.init, self, NULL, 0L);
        if (status != PMIX_SUCCESS) {
            throw new BootstrapException("The launcher's PMIx server cannot be reached through \"" + library.path()
                    + "\": PMIx_Init gives " + library.describe(status) + ". If the launcher has a libpmix.so.2 of its"
                    + " own, set VERBA_MCA_" + PmixLibrary.PATH.name() + " to its path. If no launcher started this"
                    + " process, unset PMIX_RANK.");
        }
        rank = self.get(JAVA_INT, RANK);
        size = get(PMIX_RANK_WILDCARD, PMIX_JOB_SIZE, PMIX_UINT32, value -> value.get(JAVA_INT, DATA));
        if (rank < 0 || rank >= size) {
            throw new BootstrapException("The launcher calls this process rank " + rank + " of " + size + ".");
        }
    }

    /** Halts this process if its server dies, since nothing else would end it then. The action runs first. */
    void haltWithServer(Runnable lastAction) {
        MemorySegment handler = library.eventHandler(() -> {
            if (leaving) {
                return;
            }
            try {
                Exit.print("[verba] rank " + rank + ": its launcher has gone.");
                lastAction.run();
            } finally {
                Exit.halt(1);
            }
        });
        MemorySegment codes =
                Arena.global().allocateFrom(JAVA_INT, PMIX_ERR_LOST_CONNECTION, PMIX_ERR_LOST_CONNECTION_TO_SERVER);
        // If a library refuses, the job runs as well without.
        PmixLibrary.call(library.registerEventHandler, codes, 2L, NULL, 0L, handler, NULL, NULL);
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int appNumber() {
        try {
            return get(rank, PMIX_APPNUM, PMIX_UINT32, value -> value.get(JAVA_INT, DATA));
        } catch (BootstrapException _) {
            return 0; // A launcher that runs one program need not say.
        }
    }

    /** PMIx 4 knows the node numbers of this host's ranks only, but every rank's host name. */
    @Override
    @SuppressWarnings("restricted")
    public String hostOf(int other) {
        return get(
                other,
                PMIX_HOSTNAME,
                PMIX_STRING,
                value -> value.get(ADDRESS, DATA).reinterpret(Long.MAX_VALUE).getString(0));
    }

    @Override
    public void publish(String key, byte[] bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(VALUE);
            value.set(JAVA_SHORT, TYPE, (short) PMIX_BYTE_OBJECT);
            value.set(ADDRESS, DATA, arena.allocateFrom(JAVA_BYTE, bytes));
            value.set(JAVA_LONG, SIZE, bytes.length);
            require("PMIx_Put", library.put, (byte) PMIX_GLOBAL, arena.allocateFrom(key), value);
            require("PMIx_Commit", library.commit);
        }
    }

    /**
     * {@return whether a fence must bring all values to every host} Under Slurm (seen in 22.05) one that collects nothing
     * lets each host through without waiting for the others. And a server of PMIx 3, such as Open MPI 4.1 embeds, does
     * not fetch another host's values for libpmix 4. A server gives its address once for each version that it speaks.
     */
    static boolean mustCollect(String namespace, Map<String, String> environment) {
        return namespace.startsWith(SLURM)
                || environment.keySet().stream().noneMatch(name -> name.matches("PMIX_SERVER_URI[4-9].*"));
    }

    @Override
    public void fence() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment collect = info(arena, PMIX_COLLECT_DATA, PMIX_BOOL);
            collect.set(JAVA_BOOLEAN, INFO_VALUE + DATA, mustCollect(self.getString(0), System.getenv()));
            require("PMIx_Fence", library.fence, NULL, 0L, collect, 1L);
        }
    }

    @Override
    @SuppressWarnings("restricted")
    public byte[] fetch(int owner, String key) {
        return get(
                owner,
                key,
                PMIX_BYTE_OBJECT,
                value -> value.get(ADDRESS, DATA)
                        .reinterpret(value.get(JAVA_LONG, SIZE))
                        .toArray(JAVA_BYTE));
    }

    /** Frees the value once it has been read. Every type but a number points to memory of its own. */
    @SuppressWarnings("restricted")
    private <T> T get(int owner, String key, int type, Function<MemorySegment, T> reader) {
        String request = "PMIx_Get of " + key + (owner == PMIX_RANK_WILDCARD ? "" : " from rank " + owner);
        MemorySegment value;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment proc = arena.allocate(PROC).copyFrom(self);
            proc.set(JAVA_INT, RANK, owner);
            MemorySegment timeout = info(arena, PMIX_TIMEOUT, PMIX_INT);
            timeout.set(JAVA_INT, INFO_VALUE + DATA, FETCH_SECONDS);
            MemorySegment answer = arena.allocate(ADDRESS);
            require(request, library.get, proc, arena.allocateFrom(key), timeout, 1L, answer);
            value = answer.get(ADDRESS, 0).reinterpret(VALUE.byteSize());
        }
        boolean points = type != PMIX_UINT32;
        if (value.address() == 0
                || value.get(JAVA_SHORT, TYPE) != type
                || (points && value.get(ADDRESS, DATA).address() == 0)) {
            throw failure(request, "no value of type " + type);
        }
        T result = reader.apply(value);
        if (points) {
            library.free(value.get(ADDRESS, DATA));
        }
        library.free(value);
        return result;
    }

    private static MemorySegment info(Arena arena, String key, int type) {
        MemorySegment info = arena.allocate(INFO);
        info.setString(0, key);
        info.set(JAVA_SHORT, INFO_VALUE + TYPE, (short) type);
        return info;
    }

    @Override
    public void abort(int status, String message) {
        leaving = true;
        Thread request = Thread.ofPlatform().daemon().name("verba-abort").start(() -> {
            try (Arena arena = Arena.ofConfined()) {
                require("PMIx_Abort", library.abort, status, arena.allocateFrom(message), NULL, 0L);
            } catch (BootstrapException _) {
                // The launcher still sees this process's exit status.
            }
        });
        Uninterruptibly.join(request, ABORT_TIME);
    }

    @Override
    public void close() {
        calls.writeLock().lock();
        try {
            if (!finalized) {
                leaving = true;
                require("PMIx_Finalize", library.finalize, NULL, 0L);
            }
        } finally {
            finalized = true;
            calls.writeLock().unlock();
        }
    }

    private void require(String request, MethodHandle function, Object... arguments) {
        calls.readLock().lock();
        try {
            if (finalized) {
                throw failure(request, "nothing after Finalize");
            }
            int status = PmixLibrary.call(function, arguments);
            if (status != PMIX_SUCCESS) {
                throw failure(request, library.describe(status));
            }
        } finally {
            calls.readLock().unlock();
        }
    }

    private BootstrapException failure(String request, String result) {
        return new BootstrapException("On rank " + rank + ", the launcher's " + request + " gives " + result
                + ". If no rank or host has died, try srun --mpi=pmi2 or Verba's mpiexec.");
    }
}
