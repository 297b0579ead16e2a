package dev.verba.engine.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.os.Uninterruptibly;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Heap that is set aside, so that a process whose heap is full can still say why it ends. */
public final class HeapReserve {
    // G1 allocates only in a whole free region. It makes about so many, whose size is a power of two within these
    // bounds.
    private static final long REGIONS = 2048;
    private static final int LEAST_REGION_BYTES = 1 << 20;
    private static final int MOST_REGION_BYTES = 1 << 25;

    private static final int PARTS = 2;
    private static final int REPORT_BYTES = 1 << 19;

    /** A large array could set off a marking cycle, whose tables take a sixty-fourth of the heap's size. */
    private static final int PIECE_BYTES = 1 << 15;

    /** A thread that is filling the heap would take the reserve too, and is given this long to give up. */
    private static final long PATIENCE_NANOS = 700_000_000;

    private static volatile @Nullable HeapReserve ofProcess;

    private final @Nullable Object[] parts = new Object[PARTS];
    private final FileOutputStream errors = new FileOutputStream(FileDescriptor.err);
    private final Runtime runtime = Runtime.getRuntime();
    private final byte[] lastResort;
    private int released;

    private HeapReserve(int rank) {
        int share = Math.clamp(runtime.maxMemory() / REGIONS, LEAST_REGION_BYTES, MOST_REGION_BYTES);
        int regionBytes = Integer.highestOneBit(2 * share - 1);
        parts[0] = new byte[(regionBytes + REPORT_BYTES) / PIECE_BYTES][PIECE_BYTES];
        parts[1] = new byte[(LEAST_REGION_BYTES + REPORT_BYTES) / PIECE_BYTES][PIECE_BYTES];
        lastResort = ("[verba] rank " + rank
                        + ": java.lang.OutOfMemoryError, with no memory left to say where. Raise -Xmx.\n")
                .getBytes(UTF_8);
    }

    /** Only a rank that is a process of its own may call it. */
    public static void take(int rank) {
        ofProcess = new HeapReserve(rank);
        // Linking these later would need memory.
        Uninterruptibly.parkNanos(0);
        try {
            Class.forName("java.lang.Shutdown"); // Runtime.halt would make it.
        } catch (ClassNotFoundException _) {
            // This JDK halts in another way.
        }
        var _ = List.of(
                OutOfMemoryError.class,
                LinkageError.class,
                StackOverflowError.class,
                VirtualMachineError.class,
                JobAbortedError.class);
    }

    /** The rank has left its job. */
    public static void giveBack() {
        ofProcess = null;
    }

    /**
     * Runs a step that ends the job and says why, with what memory can be found. It allocates nothing before that. One thread
     * reports at a time, so that each attempt has a part to itself.
     */
    static synchronized void spendOn(Runnable report, boolean heapIsFull) {
        for (int attempt = 0; attempt < PARTS; attempt++) {
            if (ofProcess != null && (heapIsFull || attempt > 0)) {
                Uninterruptibly.parkNanos(PATIENCE_NANOS);
            }
            release();
            try {
                report.run();
                return;
            } catch (OutOfMemoryError | LinkageError _) {
                // The next part may do.
            }
        }
        giveUp();
    }

    /** Lets go of one part. */
    private static void release() {
        HeapReserve reserve = ofProcess;
        if (reserve != null && reserve.released < PARTS) {
            reserve.parts[reserve.released++] = null;
        }
    }

    /** Ends the process, if the rank is one, with a message that needs no memory. */
    private static void giveUp() {
        HeapReserve reserve = ofProcess;
        if (reserve != null) {
            try {
                reserve.errors.write(reserve.lastResort);
            } catch (IOException _) {
                // The launcher still sees the exit.
            }
            reserve.runtime.halt(1);
        }
    }
}
