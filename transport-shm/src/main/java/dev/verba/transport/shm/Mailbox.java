package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.compareAndSetLong;
import static dev.verba.datatype.memory.NativeMemory.getByte;
import static dev.verba.datatype.memory.NativeMemory.getLong;
import static dev.verba.datatype.memory.NativeMemory.getLongAcquire;
import static dev.verba.datatype.memory.NativeMemory.putByte;
import static dev.verba.datatype.memory.NativeMemory.putLong;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/**
 * The shared memory in which one rank receives, as some rank has mapped it.
 *
 * <pre>
 * | token | lanes taken | a flag for each rank of the host that has mapped it | inbox | lane | lane | … |
 * </pre>
 *
 * The number of lanes is bounded, so a host's memory grows with its ranks and not with their pairs.
 */
record Mailbox(long address, int hostSize) {
    static final int MAX_LANES = 8;
    static final int NO_LANE = -1;

    private static final long TOKEN = 0;
    private static final long LANES_TAKEN = Queue.CELL_BYTES;
    private static final long VISITORS = 2L * Queue.CELL_BYTES;
    private static final int PAGE_BYTES = 4096;

    static long bytes(int hostSize) {
        return inboxOffset(hostSize) + (1 + lanes(hostSize)) * Queue.BYTES;
    }

    /** Makes the file, for this user alone, and maps it. */
    static Mailbox create(Path file, int hostSize, long token, Arena arena) throws IOException {
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        try (FileChannel channel = FileChannel.open(file, Set.of(CREATE_NEW, READ, WRITE), ownerOnly)) {
            // Writing every page makes a full file system an error here, and not a SIGBUS at the first touch.
            ByteBuffer zeros = ByteBuffer.allocateDirect(64 << 10);
            for (long left = bytes(hostSize); left > 0; ) {
                left -= channel.write(zeros.clear().limit((int) Math.min(left, zeros.capacity())));
            }
            Mailbox mailbox = map(channel, hostSize, arena);
            putLong(mailbox.tokenAddress(), token);
            return mailbox;
        }
    }

    /** Maps another rank's file, and checks that it is the one which that rank made. */
    static Mailbox open(Path file, int hostSize, long token, Arena arena) throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            if (channel.size() == bytes(hostSize)) {
                Mailbox mailbox = map(channel, hostSize, arena);
                if (getLong(mailbox.tokenAddress()) == token) {
                    return mailbox;
                }
            }
            throw new IOException("it is not the file that the rank made");
        }
    }

    private static Mailbox map(FileChannel channel, int hostSize, Arena arena) throws IOException {
        long address = channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes(hostSize), arena)
                .address();
        return new Mailbox(address, hostSize);
    }

    long tokenAddress() {
        return address + TOKEN;
    }

    long inbox() {
        return address + inboxOffset(hostSize);
    }

    long lane(int index) {
        return inbox() + (1 + index) * Queue.BYTES;
    }

    /** {@return a lane that is now the caller's for good, or {@link #NO_LANE}} */
    int takeLane() {
        while (true) {
            long taken = getLongAcquire(address + LANES_TAKEN);
            if (taken == lanes(hostSize)) {
                return NO_LANE;
            }
            if (compareAndSetLong(address + LANES_TAKEN, taken, taken + 1)) {
                return (int) taken;
            }
        }
    }

    /** The owner reads this after a fence of the whole job. */
    void signIn(int hostIndex) {
        putByte(address + VISITORS + hostIndex, (byte) 1);
    }

    boolean hasSignedIn(int hostIndex) {
        return getByte(address + VISITORS + hostIndex) != 0;
    }

    private static int lanes(int hostSize) {
        return Math.min(hostSize - 1, MAX_LANES);
    }

    private static long inboxOffset(int hostSize) {
        return Math.ceilDiv(VISITORS + hostSize, PAGE_BYTES) * PAGE_BYTES;
    }
}
