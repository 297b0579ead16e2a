package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import mpi.Ints.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionedTest {
    @ParameterizedTest(name = "{0} partitions into {1}")
    @CsvSource({"1, 1", "6, 6", "6, 4", "3, 12"})
    void partitionsLeaveInAnyOrderRoundAfterRound(int sent, int received) {
        int total = 1200;
        Cluster.simulated(2).seeds(4).run(world -> {
            int[] out = new int[total];
            Ints in = Ints.blank(Kind.STRIDED_DIRECT, total);
            Prequest request = world.getRank() == 0
                    ? world.pSendInit(out, sent, total / sent, MPI.INT, 1, 9, MPI.INFO_NULL)
                    : world.pRecvInit(in.buffer, received, total / received, in.type, 0, 9, MPI.INFO_NULL);
            for (int round = 0; round < 3; round++) {
                int base = 10_000 * round;
                request.start();
                for (int i = total - 1; world.getRank() == 0 && i >= 0; i--) {
                    out[i] = base + i;
                    if (i % (total / sent) == 0) {
                        request.pReady(i / (total / sent));
                    }
                }
                Status status = request.waitStatus();
                if (world.getRank() == 1) {
                    in.expect("round " + round, i -> base + i);
                    assertArrayEquals(
                            new int[] {0, 9, total},
                            new int[] {status.getSource(), status.getTag(), status.getCount(MPI.INT)});
                }
            }
        });
    }

    @Test
    void aPartitionArrivesWhileOthersAreNotReady() {
        Cluster.simulated(2).seeds(6).run(world -> {
            int[] data = Ints.array(12, i -> world.getRank() == 0 ? i : -1);
            if (world.getRank() == 0) {
                Prequest send = world.pSendInit(data, 4, 3, MPI.INT, 1, 0, null);
                send.start();
                send.pReadyList(new int[] {3, 2});
                world.barrier();
                assertFalse(send.test());
                send.pReadyRange(0, 1);
                send.waitFor();
                return;
            }
            Prequest receive = world.pRecvInit(data, 3, 4, MPI.INT, 0, 0, null);
            receive.start();
            while (!receive.pArrived(2)) {
                assertFalse(receive.pArrived(0));
            }
            assertEquals(8, data[8]);
            assertFalse(receive.pArrived(1));
            world.barrier();
            receive.waitFor();
            assertTrue(receive.pArrived(0));
            assertArrayEquals(Ints.array(12, i -> i), data);
        });
    }

    @Test
    void theyPairInTheOrderMadeAndMeetNoOtherMessages() {
        Cluster.simulated(1).run(world -> {
            int[][] in = new int[3][1];
            Request plain = world.iRecv(in[2], 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
            Prequest first = world.pSendInit(new int[] {1}, 1, 1, MPI.INT, 0, 0, null);
            Prequest second = world.pSendInit(new int[] {2}, 1, 1, MPI.INT, 0, 0, null);
            Prequest nowhere = world.pRecvInit(null, 1, 0, MPI.INT, MPI.PROC_NULL, 0, null);
            Prequest[] all = {
                second,
                first,
                nowhere,
                world.pRecvInit(in[0], 1, 1, MPI.INT, 0, 0, null),
                world.pRecvInit(in[1], 1, 1, MPI.INT, 0, 0, null)
            };
            Prequest.startAll(all);
            second.pReady(0);
            first.pReady(0);
            Request.waitAll(all);
            world.send(new int[] {3}, 1, MPI.INT, 0, 0);
            plain.waitFor();
            assertArrayEquals(new int[][] {{1}, {2}, {3}}, in);
        });
    }

    @Test
    void mistakesAreRefused() {
        Cluster.simulated(1).seeds(1).run(world -> {
            int[] four = new int[4];
            Errors.expect(MPI.ERR_BUFFER, () -> world.pSendInit(four, 3, 2, MPI.INT, 0, 0, null), "24");
            Errors.expect(MPI.ERR_RANK, () -> world.pRecvInit(four, 2, 2, MPI.INT, MPI.ANY_SOURCE, 0, null), "-1");
            Prequest send = world.pSendInit(four, 2, 2, MPI.INT, 0, 0, null);
            Prequest receive = world.pRecvInit(new int[3], 1, 3, MPI.INT, 0, 0, null);
            Errors.expect(MPI.ERR_REQUEST, () -> send.pReady(0), "no active");
            Prequest.startAll(new Prequest[] {send, receive});
            Errors.expect(MPI.ERR_ARG, () -> send.pReadyRange(0, Integer.MAX_VALUE), "partition is 2");
            send.pReady(0);
            Errors.expect(MPI.ERR_ARG, () -> send.pReady(0), "already");
            Errors.expect(MPI.ERR_REQUEST, () -> send.pArrived(0), "pRecvInit");
            send.pReady(1);
            Errors.expect(MPI.ERR_TRUNCATE, receive::waitFor, "16 bytes", "12");
            send.waitFor();
        });
    }
}
