package dev.verba.tests.process.cases;

import java.util.ArrayList;
import java.util.List;
import mpi.MPI;
import mpi.Request;
import mpi.Status;

/** Which receive gets which message. */
final class MatchingCases extends Cases {
    @Case
    void wildcardsKeepEachSendersOrderAcrossProtocols() {
        int[] lengths = {8, 150 * KIB, 0, 20 * KIB, 1, 150 * KIB, 100};
        List<Request> sends = new ArrayList<>();
        for (int tag = 0; tag < lengths.length; tag++) {
            Memory out = Memory.allocate(tag < 3, lengths[tag]).fill(100L * rank + tag);
            for (int dest = 0; dest < size; dest++) {
                sends.add(world.iSend(out.buffer(), lengths[tag], MPI.BYTE, dest, tag));
            }
        }
        int[] nextTags = new int[size];
        for (int i = 0; i < sends.size(); i++) {
            Memory in = Memory.allocate(true, 150 * KIB);
            Status status = world.recv(in.buffer(), 150 * KIB, MPI.BYTE, MPI.ANY_SOURCE, MPI.ANY_TAG);
            int source = status.getSource();
            int tag = nextTags[source]++;
            expectEqual(tag, status.getTag(), "the next tag from rank " + source);
            in.expect(100L * source + tag, lengths[tag], "tag " + tag + " from rank " + source);
        }
        Request.waitAll(sends.toArray(Request[]::new));
    }

    @Case
    void theEarliestReceiveThatFitsWins() {
        int[][] patterns = {{left, 2}, {MPI.ANY_SOURCE, 1}, {left, 1}, {left, MPI.ANY_TAG}, {MPI.ANY_SOURCE, 1}};
        int[] in = new int[patterns.length];
        Request[] receives = new Request[patterns.length];
        for (int i = 0; i < patterns.length; i++) {
            receives[i] = world.iRecv(MPI.slice(in, i), 1, MPI.INT, patterns[i][0], patterns[i][1]);
        }
        world.barrier();
        int[] tags = {1, 1, 1, 1, 2};
        for (int i = 0; i < tags.length; i++) {
            world.send(new int[] {10 * rank + i}, 1, MPI.INT, right, tags[i]);
        }
        Request.waitAll(receives);
        int first = 10 * left;
        expectArray(new int[] {first + 4, first, first + 1, first + 2, first + 3}, in, "the matches");
    }

    @Case
    void collectivesPassAWildcardReceiveBy() {
        int[] in = {-1};
        Request receive = world.iRecv(in, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
        world.allReduce(new int[] {rank}, 1, MPI.INT, MPI.SUM);
        expect(!receive.test(), "the receive is still pending");
        world.barrier();
        world.send(new int[] {rank}, 1, MPI.INT, right, Integer.MAX_VALUE);
        expectEqual(Integer.MAX_VALUE, receive.waitStatus().getTag(), "the tag");
        expectEqual(left, in[0], "the value");
    }

    @Case
    void aCancelledReceiveLeavesTheMessageToTheNext() {
        int[] in = {-1, -1};
        Request cancelled = world.iRecv(in, 1, MPI.INT, left, 0);
        cancelled.cancel();
        expect(cancelled.waitStatus().isCancelled(), "the receive was cancelled");
        world.barrier();
        world.sendRecv(new int[] {rank}, 1, MPI.INT, right, 0, MPI.slice(in, 1), 1, MPI.INT, left, 0);
        expectArray(new int[] {-1, left}, in, "the two buffers");
    }
}
