package dev.verba.engine.onesided;

import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.comm.Channel;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.os.Descriptors;
import dev.verba.engine.os.Platform;
import dev.verba.engine.os.SharedFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One file that all the ranks of a window have mapped: their locks, and then their parts in rank order. */
final class SharedMapping {
    private static final int MAX_PATH_BYTES = 4096;

    // How a rank has fared. One that has run out of descriptors gives its limit instead, as ~limit.
    private static final long MAPPED = 0;
    private static final long NO_ROOM = 1;
    private static final long ELSEWHERE = 2;

    private final long[] sizes;
    private final long[] starts;

    /** The spare bytes of each part that is to be aligned to more than a page. */
    private final long[] slack;

    private MemorySegment whole = MemorySegment.NULL;
    private String cause = "";
    private long outcome = NO_ROOM;

    private SharedMapping(long[] sizes, long[] alignments, boolean contiguous) {
        this.sizes = sizes;
        slack = new long[sizes.length];
        starts = new long[sizes.length + 1];
        starts[0] = roundUp((long) sizes.length * SharedLocks.BYTES_PER_RANK, Platform.PAGE_BYTES);
        for (int rank = 0; rank < sizes.length; rank++) {
            boolean free = sizes[rank] > 0 && (!contiguous || starts[rank] == starts[0]);
            slack[rank] = free ? alignments[rank] - Platform.PAGE_BYTES : 0;
            long bytes = roundUp(sizes[rank], contiguous ? 1 : Platform.PAGE_BYTES);
            starts[rank + 1] = Reach.sum(starts[rank], Reach.sum(bytes, slack[rank]));
        }
    }

    /** A mapping is aligned only to a page, and differently in each process. So each rank moves its part within its slack. */
    private void align(Channel channel, boolean contiguous) {
        long mask = slack[channel.rank()] + Platform.PAGE_BYTES - 1;
        long wanted = slack[channel.rank()] == 0 ? 0 : -(whole.address() + starts[channel.rank()]) & mask;
        long[] shifts = channel.exchange(wanted);
        long unused = 0;
        for (int rank = 0; rank < sizes.length; rank++) {
            starts[rank] += shifts[rank] - unused;
            unused += contiguous ? slack[rank] - shifts[rank] : 0;
        }
    }

    private static long roundUp(long bytes, int alignment) {
        return Reach.product(Math.ceilDiv(bytes, alignment), alignment);
    }

    /**
     * Every rank calls this, and all succeed or all throw.
     *
     * @param alignments of each part in its own rank's memory, a page or more; of contiguous ones only the first counts
     * @param contiguous whether each part begins where the last one ends, and not on a page of its own
     */
    static SharedMapping map(
            Channel channel, String jobId, long[] sizes, long[] alignments, boolean contiguous, Arena arena) {
        SharedMapping mapping = new SharedMapping(sizes, alignments, contiguous);
        int rank = channel.rank();
        Path made = rank == 0 ? mapping.create(jobId) : null;
        long[] outcomes;
        try {
            byte[] name = new byte[MAX_PATH_BYTES];
            if (made != null) {
                ByteBuffer.wrap(name).put(made.toString().getBytes(StandardCharsets.UTF_8));
            }
            channel.run(channel.broadcast(name, 0));
            String path = new String(name, StandardCharsets.UTF_8).trim();
            outcomes = channel.exchange(path.isEmpty() ? mapping.outcome : mapping.join(Path.of(path), rank, arena));
        } finally {
            if (made != null) {
                made.toFile().delete();
            }
        }
        mapping.requireAllMapped(outcomes);
        if (Arrays.stream(mapping.slack).anyMatch(bytes -> bytes > 0)) {
            mapping.align(channel, contiguous);
        }
        return mapping;
    }

    /** The name is random, so a rank that finds the file is on this host. */
    private @Nullable Path create(String jobId) {
        Path file = JobFiles.window(jobId, JobIdentity.random().id());
        long freeBytes = JobFiles.folder().toFile().getUsableSpace();
        if (totalBytes() > freeBytes) {
            cause = " (" + freeBytes + " are free)";
            return null;
        }
        try {
            SharedFile.create(file);
            return file;
        } catch (IOException e) {
            outcome = failed(e);
            return null;
        }
    }

    private long join(Path file, int rank, Arena arena) {
        try {
            whole = SharedFile.reserveAndMap(file, rank == 0 ? 0 : starts[rank], starts[rank + 1], totalBytes(), arena);
            return MAPPED;
        } catch (NoSuchFileException e) {
            return ELSEWHERE;
        } catch (IOException e) {
            return failed(e);
        }
    }

    private long failed(IOException failure) {
        cause = " (" + failure + ")";
        return failure instanceof Descriptors.ExhaustedException ? ~Descriptors.limit() : NO_ROOM;
    }

    private void requireAllMapped(long[] outcomes) {
        for (int rank = 0; rank < outcomes.length; rank++) {
            if (outcomes[rank] < 0) {
                throw new Mistake(
                        ErrorClass.NO_MEM, "Rank " + rank + " " + Descriptors.complaint(~outcomes[rank]) + ".");
            }
            if (outcomes[rank] == ELSEWHERE) {
                throw new Mistake(
                        ErrorClass.RMA_SHARED,
                        "Ranks 0 and " + rank + " share no memory. Make the window on a communicator from"
                                + " splitType(Comm.TYPE_SHARED, ...).");
            }
            if (outcomes[rank] == NO_ROOM) {
                throw new Mistake(
                        ErrorClass.NO_MEM,
                        "Rank " + rank + " could not get " + totalBytes() + " bytes for the window in "
                                + JobFiles.folder() + cause
                                + ". Ask for less, enlarge that file system, or make the window on a buffer.");
            }
        }
    }

    private long totalBytes() {
        return starts[sizes.length];
    }

    MemorySegment whole() {
        return whole;
    }

    long start(int rank) {
        return starts[rank];
    }

    MemorySegment part(int rank) {
        return whole.asSlice(starts[rank], sizes[rank]);
    }
}
