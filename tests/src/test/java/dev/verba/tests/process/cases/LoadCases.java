package dev.verba.tests.process.cases;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.Request;

/** More at once than any ring, pool or credit holds. */
final class LoadCases extends Cases {
    /** Each sender's 10 MiB exceed its share of the default {@code pml_unexpected_limit}. */
    @Case
    void aFloodIsHeldBackAndArrivesInOrder() {
        int messages = 1280;
        int bytes = 8 * KIB;
        if (rank == 0) {
            for (int source = 1; source < size; source++) {
                signal(MPI.PROC_NULL, source);
            }
            world.barrier();
            world.barrier();
            int[] next = new int[size];
            for (int i = 0; i < messages * (size - 1); i++) {
                Memory in = Memory.allocate(false, bytes);
                int source = world.recv(in.buffer(), bytes, MPI.BYTE, MPI.ANY_SOURCE, 0)
                        .getSource();
                in.expect((long) next[source]++ * size + source, bytes, "the flood from rank " + source);
            }
        } else {
            Request[] sends = new Request[messages];
            for (int i = 0; i < messages; i++) {
                Memory out = Memory.allocate(false, bytes).fill((long) i * size + rank);
                sends[i] = world.iSend(out.buffer(), bytes, MPI.BYTE, 0, 0);
            }
            signal(0, MPI.PROC_NULL);
            world.barrier();
            expect(!Request.testAll(sends), "rank 0 has seen the whole flood, and left some of it here");
            world.barrier();
            Request.waitAll(sends);
        }
    }

    @Case
    void thousandsOfReceivesAreMatchedInReverse() {
        int count = 3000;
        int[] in = new int[count];
        Request[] requests = new Request[2 * count];
        for (int tag = 0; tag < count; tag++) {
            requests[tag] = world.iRecv(MPI.slice(in, tag), 1, MPI.INT, left, tag);
        }
        for (int tag = count - 1; tag >= 0; tag--) {
            requests[count + tag] = world.iSend(new int[] {tag * size + rank}, 1, MPI.INT, right, tag);
        }
        Request.waitAll(requests);
        expectArray(IntStream.range(0, count).map(tag -> tag * size + left).toArray(), in, "by tag");
    }

    @Case
    void manyLongMessagesBetweenAllRanksAtOnce() {
        int count = 8 * size;
        int bytes = 130 * KIB + 1;
        Request[] sends = new Request[count];
        Request[] receives = new Request[count];
        List<Memory> in = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int tag = i / size;
            Memory out = Memory.allocate(tag % 4 > 0, bytes).fill((long) i * size + rank);
            sends[i] = world.iSend(out.buffer(), bytes, MPI.BYTE, i % size, tag);
            in.add(Memory.allocate(tag % 3 > 0, bytes));
            receives[i] = world.iRecv(in.get(i).buffer(), bytes, MPI.BYTE, i % size, tag);
        }
        int finished = 0;
        while (finished < count) {
            for (int i : Request.waitSome(receives)) {
                long sendersIndex = (long) (i / size) * size + rank;
                in.get(i).expect(sendersIndex * size + i % size, bytes, "receive " + i);
                finished++;
            }
        }
        Request.waitAll(sends);
        expect(Arrays.stream(receives).allMatch(Request::isNull), "each receive was reported once");
    }
}
