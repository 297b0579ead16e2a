package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.compareAndSetLong;
import static dev.verba.datatype.memory.NativeMemory.getByte;
import static dev.verba.datatype.memory.NativeMemory.getLong;
import static dev.verba.datatype.memory.NativeMemory.getLongAcquire;
import static dev.verba.datatype.memory.NativeMemory.putByte;
import static dev.verba.datatype.memory.NativeMemory.putLong;

import dev.verba.engine.os.Descriptors;
import dev.verba.engine.os.Platform;
import dev.verba.engine.os.SharedFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The shared memory in which one rank receives, as some rank has mapped it.
 *
 * <pre>
 * | token | a bit for each lane taken | life sign | a flag for each rank of the host that has mapped it | inbox | lane | … | reply cells |
 * </pre>
 *
 * The numbers of lanes and of reply cells are bounded, so a host's memory grows with its ranks and not with their pairs.
 */
record ShmSegment(long address, int hostSize) {
    static final int MAX_LANES = 8;
    static final int NO_LANE = -1;

    /** A rank shares {@link ReplyCells} with so many of the ranks that follow it on its host. */
    private static final int REPLY_PAIRS = 128;

    private static final long TOKEN = 0;
    private static final long LANES_TAKEN = Queue.CELL_BYTES;
    private static final long LIFE_SIGN = 2L * Queue.CELL_BYTES;
    private static final long MAPPED_FLAGS = 3L * Queue.CELL_BYTES;

    static long bytes(int hostSize) {
        return inboxOffset(hostSize) + (1 + lanes(hostSize)) * Queue.BYTES + REPLY_PAIRS * ReplyCells.BYTES;
    }

    /** {@return why a mailbox could not be made, with the remedy} */
    static String refusal(Path file, int hostSize, IOException cause) {
        return "could not make a file of " + bytes(hostSize) / 1024 + " KiB in " + file.getParent()
                + (Descriptors.explain(cause) instanceof Descriptors.ExhaustedException exhausted
                        ? ": " + exhausted.getMessage()
                        : " (" + cause.getMessage() + "); each rank needs one, so make room there");
    }

    /** Makes the file, for this user alone, and maps it. */
    static ShmSegment create(Path file, int hostSize, long token, Arena arena) throws IOException {
        long bytes = bytes(hostSize);
        SharedFile.create(file);
        ShmSegment mailbox = new ShmSegment(
                SharedFile.reserveAndMap(file, 0, bytes, bytes, arena).address(), hostSize);
        putLong(mailbox.tokenAddress(), token);
        return mailbox;
    }

    /** Maps another rank's file, and checks that it is the one which that rank made. */
    static ShmSegment open(Path file, int hostSize, long token, Arena arena) throws IOException {
        if (Files.size(file) == bytes(hostSize)) {
            ShmSegment mailbox =
                    new ShmSegment(SharedFile.map(file, bytes(hostSize), arena).address(), hostSize);
            if (getLong(mailbox.tokenAddress()) == token) {
                return mailbox;
            }
        }
        throw new IOException("it is not the file that the rank made");
    }

    long tokenAddress() {
        return address + TOKEN;
    }

    /** {@return the address of a cell for {@link RobustLifeSigns}} */
    long lifeSign() {
        return address + LIFE_SIGN;
    }

    long inbox() {
        return address + inboxOffset(hostSize);
    }

    long lane(int index) {
        return inbox() + (1 + index) * Queue.BYTES;
    }

    /** {@return this rank's end of the cells that it shares with a peer, or null if they have none} */
    @Nullable
    ReplyCells replyCells(int ownIndex, ShmSegment theirs, int theirIndex, int peer) {
        int pair = Math.abs(theirIndex - ownIndex) - 1;
        if (pair < 0 || pair >= REPLY_PAIRS) {
            return null;
        }
        boolean first = ownIndex < theirIndex;
        long cells = (first ? this : theirs).lane(lanes(hostSize)) + (long) pair * ReplyCells.BYTES;
        return new ReplyCells(cells, peer, first ? 0 : 1);
    }

    /** {@return a lane that is now the caller's until it leaves, or {@link #NO_LANE}} */
    int takeLane() {
        while (true) {
            long taken = getLongAcquire(address + LANES_TAKEN);
            int lane = Long.numberOfTrailingZeros(~taken);
            if (lane == lanes(hostSize)) {
                return NO_LANE;
            }
            if (compareAndSetLong(address + LANES_TAKEN, taken, taken | 1L << lane)) {
                return lane;
            }
        }
    }

    void freeLane(int lane) {
        long taken;
        do {
            taken = getLongAcquire(address + LANES_TAKEN);
        } while (!compareAndSetLong(address + LANES_TAKEN, taken, taken & ~(1L << lane)));
    }

    boolean hasLanes() {
        return lanes(hostSize) > 0;
    }

    /** The owner reads this after a fence of the whole job. */
    void markMapped(int hostIndex) {
        putByte(address + MAPPED_FLAGS + hostIndex, (byte) 1);
    }

    boolean isMappedBy(int hostIndex) {
        return getByte(address + MAPPED_FLAGS + hostIndex) != 0;
    }

    private static int lanes(int hostSize) {
        return Math.min(hostSize - 1, MAX_LANES);
    }

    private static long inboxOffset(int hostSize) {
        return Math.ceilDiv(MAPPED_FLAGS + hostSize, Platform.PAGE_BYTES) * Platform.PAGE_BYTES;
    }
}
