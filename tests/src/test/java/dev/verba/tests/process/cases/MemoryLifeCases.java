package dev.verba.tests.process.cases;

import java.lang.foreign.Arena;
import mpi.MPI;
import mpi.Request;

/** Memory that is used again, freed or moved. A stale registration or address would deliver old bytes. */
final class MemoryLifeCases extends Cases {
    private static final int BYTES = MIB + 3;

    @Case
    void oneOffHeapBufferIsSentRepeatedly() {
        Memory out = Memory.allocate(true, BYTES);
        Memory in = Memory.allocate(true, BYTES);
        for (int round = 0; round < 5; round++) {
            pass(out, in, round);
        }
    }

    @Case
    void memoryIsFreedAndAllocatedAgain() {
        for (int round = 0; round < 5; round++) {
            try (Arena arena = round % 2 == 0 ? Arena.ofConfined() : Arena.ofShared()) {
                pass(Memory.of(arena.allocate(BYTES)), Memory.of(arena.allocate(BYTES)), round);
            }
        }
    }

    /** From 32 MiB, malloc always maps and unmaps, so the same address comes back with other pages behind it. */
    @Case
    void pagesAreUnmappedAndMappedAgain() {
        for (int round = 0; round < 3; round++) {
            try (Arena arena = Arena.ofConfined()) {
                var block = arena.allocate(33L * MIB);
                pass(Memory.of(block.asSlice(0, BYTES)), Memory.of(block.asSlice(2L * MIB, BYTES)), round);
            }
        }
    }

    @Case
    void oneVeryLongOffHeapMessage() {
        int bytes = 20 * MIB + 1;
        if (rank == 1) {
            world.send(Memory.allocate(true, bytes).fill(1).buffer(), bytes, MPI.BYTE, 2, 0);
        } else if (rank == 2) {
            Memory in = Memory.allocate(true, bytes + 8);
            world.recv(in.buffer(), bytes + 8, MPI.BYTE, 1, 0);
            in.expect(1, bytes, "the message");
        }
    }

    /** Only the request holds the send buffer, and the collector moves arrays between fragments. */
    @Case
    void trafficSurvivesGarbageCollection() {
        for (int round = 0; round < 4; round++) {
            boolean offHeap = round % 2 == 0;
            long seed = (long) round * size;
            Memory in = Memory.allocate(round < 2, BYTES);
            Request[] both = {
                world.iSend(Memory.allocate(offHeap, BYTES).fill(seed + rank).buffer(), BYTES, MPI.BYTE, right, 0),
                world.iRecv(in.buffer(), BYTES, MPI.BYTE, left, 0)
            };
            for (int collection = 0; collection < 2; collection++) {
                System.gc();
                Memory.allocate(offHeap, BYTES); // This would overwrite the send buffer, had that been freed.
                Request.testAll(both);
            }
            Request.waitAll(both);
            in.expect(seed + left, BYTES, "round " + round);
        }
    }

    @Case
    void anotherThreadCollectsDuringBlockingCalls() throws InterruptedException {
        Thread collector = Thread.ofPlatform().start(() -> {
            for (int i = 0; i < 3; i++) {
                System.gc();
            }
        });
        for (int round = 0; round < 3; round++) {
            pass(Memory.allocate(false, BYTES), Memory.allocate(false, BYTES), round);
        }
        collector.join();
    }

    private void pass(Memory out, Memory in, long round) {
        out.fill(round * size + rank);
        world.sendRecv(out.buffer(), BYTES, MPI.BYTE, right, 0, in.buffer(), BYTES, MPI.BYTE, left, 0);
        in.expect(round * size + left, BYTES, "round " + round);
    }
}
