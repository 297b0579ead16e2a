package dev.verba.tests.process.cases;

import java.util.stream.IntStream;
import mpi.MPI;
import mpi.Request;
import mpi.Status;

/** Lengths at which the protocol changes, with the receive posted both before and after the message comes. */
final class ProtocolCases extends Cases {
    /** Eager limits, fragment sizes and the thresholds for moving data directly are all powers of two. */
    private static final int[] BOUNDARIES = IntStream.rangeClosed(10, 18)
            .flatMap(power -> IntStream.of((1 << power) - 1, 1 << power, (1 << power) + 1))
            .toArray();

    @Case
    void everyShortLength() {
        for (int bytes = 0; bytes <= 300; bytes++) {
            pass(bytes, bytes % 2 == 0, bytes % 3 == 0, bytes % 5 == 0);
        }
    }

    @Case
    void boundariesOnTheHeap() {
        boundaries(false, false);
    }

    @Case
    void boundariesOffTheHeap() {
        boundaries(true, true);
    }

    /** Half of the links go from the heap to off it, and the others the opposite way. */
    @Case
    void boundariesBetweenTheHeapAndOffIt() {
        boundaries(rank % 2 == 0, rank % 2 == 0);
    }

    @Case
    void messagesToOneself() {
        for (int bytes : new int[] {0, 9, 32 * KIB, 32 * KIB + 1, MIB + 1}) {
            Memory out = Memory.allocate(true, bytes).fill(rank);
            Memory in = Memory.allocate(rank % 2 == 0, bytes + 8);
            world.sendRecv(out.buffer(), bytes, MPI.BYTE, rank, 0, in.buffer(), bytes + 8, MPI.BYTE, rank, 0);
            in.expect(rank, bytes, bytes + " bytes");
        }
    }

    @Case
    void truncationIsTheReceiversErrorAlone() {
        int[][] lengthsAndCapacities = {{100, 99}, {100, 0}, {300 * KIB, 0}, {300 * KIB, 7}, {300 * KIB, 200 * KIB}};
        for (boolean offHeap : new boolean[] {false, true}) {
            for (int[] pair : lengthsAndCapacities) {
                int bytes = pair[0];
                int capacity = pair[1];
                Memory out = Memory.allocate(offHeap, bytes).fill(rank);
                Memory in = Memory.allocate(offHeap, bytes);
                Request send = world.iSend(out.buffer(), bytes, MPI.BYTE, right, 0);
                expectError(MPI.ERR_TRUNCATE, () -> world.recv(in.buffer(), capacity, MPI.BYTE, left, 0));
                send.waitFor();
                in.expect(left, capacity, bytes + " bytes cut to " + capacity);
                pass(bytes, offHeap, offHeap, true);
            }
        }
    }

    private void boundaries(boolean fromOffHeap, boolean toOffHeap) {
        for (int bytes : BOUNDARIES) {
            pass(bytes, fromOffHeap, toOffHeap, true);
            pass(bytes, fromOffHeap, toOffHeap, false);
        }
    }

    private void pass(int bytes, boolean fromOffHeap, boolean toOffHeap, boolean receiveFirst) {
        Memory out = Memory.allocate(fromOffHeap, bytes).fill((long) bytes * size + rank);
        Memory in = Memory.allocate(toOffHeap, bytes + 8);
        Status status;
        if (receiveFirst) {
            Request receive = world.iRecv(in.buffer(), bytes + 8, MPI.BYTE, left, 0);
            signal(left, right);
            world.send(out.buffer(), bytes, MPI.BYTE, right, 0);
            out.bytes().fill((byte) 0); // A finished send no longer needs its buffer.
            status = receive.waitStatus();
        } else {
            Request send = world.iSend(out.buffer(), bytes, MPI.BYTE, right, 0);
            signal(right, left);
            status = world.recv(in.buffer(), bytes + 8, MPI.BYTE, left, 0);
            send.waitFor();
        }
        String what = bytes + (receiveFirst ? " expected bytes" : " unexpected bytes");
        expectEqual(bytes, status.getCount(MPI.BYTE), "the count of " + what);
        in.expect((long) bytes * size + left, bytes, what);
    }
}
