package dev.verba.tests.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.memory.Registration;
import dev.verba.engine.transport.DirectAccess;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Direct transfers between the two ranks of a job. Both call each method, with memory of one size. */
final class Transfers {
    /** Odd, so that no transfer is aligned. This many bytes on either side of a transfer must stay as they were. */
    static final int MARGIN = 13;

    private static final byte POISON = 0x5a;
    private static final long LARGE_BYTES = 64 << 20;

    private final Rank rank;
    private final int peer;
    private final DirectAccess direct;
    private final List<AtomicInteger> completions = new ArrayList<>();
    private int round;

    Transfers(Rank rank) {
        this.rank = rank;
        this.peer = 1 - rank.id;
        this.direct = rank.link(peer).directAccess();
        assertNotNull(direct, "direct access");
        assertTrue(direct.minBytes() > 0);
        assertTrue(direct.bytesToRead(LARGE_BYTES) >= 0 && direct.bytesToRead(LARGE_BYTES) <= LARGE_BYTES);
    }

    /** Moves the memory, less its margins, from the source rank to the other: by writing and, if it can, by reading. */
    void moveEachWayOffered(int source, MemorySegment memory, int parts) {
        move(source, source, memory, parts);
        if (direct.bytesToRead(LARGE_BYTES) > 0) {
            move(source, 1 - source, memory, parts);
        }
    }

    private void move(int source, int starter, MemorySegment memory, int parts) {
        long seed = ++round;
        long address = memory.address() + MARGIN;
        long bytes = memory.byteSize() - 2 * MARGIN;
        boolean receives = rank.id != source;
        memory.fill(POISON);
        if (!receives) {
            Noise.write(seed, address, bytes);
        }
        Registration local = direct.register(address, bytes, memory.scope(), receives);
        assertNotNull(local, "registration of " + bytes + " bytes");
        if (rank.id == starter) {
            transfer(local, address, bytes, parts, receives);
            if (!receives) {
                memory.fill(POISON); // Completion means that the range is free again.
            }
            rank.send(peer, 1);
        } else {
            int frames = rank.received(peer).size();
            rank.onArrival = _ -> Noise.check(seed, address, bytes); // The frame comes after the bytes.
            rank.tell("key" + round, local.key());
            rank.tell("address" + round, address);
            rank.awaitFrames(peer, frames + 1);
            rank.onArrival = _ -> {};
        }
        for (int i = 0; i < MARGIN; i++) {
            assertEquals(POISON, memory.get(JAVA_BYTE, i), "before the range");
            assertEquals(POISON, memory.get(JAVA_BYTE, memory.byteSize() - 1 - i), "after the range");
        }
        local.release();
        rank.meet();
        completions.forEach(count -> assertEquals(1, count.get(), "completions of one transfer"));
    }

    private void transfer(Registration local, long address, long bytes, int parts, boolean reads) {
        long key = rank.learn("key" + round);
        long peerAddress = rank.learn("address" + round);
        for (int part = 0; part < parts; part++) {
            long from = bytes * part / parts;
            long length = bytes * (part + 1) / parts - from;
            AtomicInteger count = new AtomicInteger();
            completions.add(count);
            rank.pollUntil(() -> reads
                    ? direct.tryRead(local, address + from, key, peerAddress + from, length, count::incrementAndGet)
                    : direct.tryWrite(local, address + from, key, peerAddress + from, length, count::incrementAndGet));
        }
        rank.pollUntil(() -> completions.stream().allMatch(count -> count.get() > 0));
        if (reads) {
            Noise.check(round, address, bytes);
        }
    }
}
