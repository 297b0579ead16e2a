package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import mpi.Ints.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SendModesTest {
    @ParameterizedTest(name = "{0} ints")
    @ValueSource(ints = {0, 3, 3000})
    void everyModeInEveryFormDeliversInOrder(int count) {
        Cluster.simulated(2).seeds(4).run(world -> {
            List<Consumer<IntBuffer>> sends = List.of(
                    out -> world.send(out, count, MPI.INT, 1, 0),
                    out -> world.sSend(out, count, MPI.INT, 1, 0),
                    out -> world.bSend(out, count, MPI.INT, 1, 0),
                    out -> world.rSend(out, count, MPI.INT, 1, 0),
                    out -> world.iSend(out, count, MPI.INT, 1, 0).waitFor(),
                    out -> world.isSend(out, count, MPI.INT, 1, 0).waitFor(),
                    out -> world.ibSend(out, count, MPI.INT, 1, 0).waitFor(),
                    out -> world.irSend(out, count, MPI.INT, 1, 0).waitFor(),
                    out -> once(world.sendInit(out, count, MPI.INT, 1, 0)),
                    out -> once(world.sSendInit(out, count, MPI.INT, 1, 0)),
                    out -> once(world.bSendInit(out, count, MPI.INT, 1, 0)),
                    out -> once(world.rSendInit(out, count, MPI.INT, 1, 0)));
            MPI.attachBuffer(new byte[3 * (4 * count + MPI.BSEND_OVERHEAD)]);
            IntBuffer data = MPI.newIntBuffer(count);
            for (int serial = 0; serial < sends.size(); serial++) {
                int first = 100 * serial;
                int[] expected = Ints.array(count, i -> first + i);
                if (world.getRank() == 0) {
                    sends.get(serial).accept(data.put(0, expected));
                } else {
                    int[] in = new int[count];
                    world.recv(in, count, MPI.INT, 0, 0);
                    assertArrayEquals(expected, in, "send " + serial);
                }
            }
            MPI.detachBuffer();
        });
    }

    private static void once(Prequest request) {
        request.start();
        request.waitFor();
        request.free();
    }

    @Test
    void aSynchronousSendCompletesOnlyOnceItsReceiveHasBegun() {
        Cluster.simulated(2).seeds(10).run(world -> {
            if (world.getRank() == 0) {
                Request send = world.isSend(new int[1], 1, MPI.INT, 1, 0);
                world.barrier();
                assertFalse(send.test());
                world.barrier();
                send.waitFor();
            } else {
                world.probe(0, 0);
                world.barrier();
                world.barrier();
                world.recv(new int[1], 1, MPI.INT, 0, 0);
            }
        });
    }

    @Test
    void bufferedSendsNeedNoReceiveButDoNeedRoom() {
        Cluster.simulated(2).seeds(5).run(world -> {
            int other = 1 - world.getRank();
            Ints out = new Ints(Kind.STRIDED_ARRAY, 5000, i -> i + other);
            Errors.expect(MPI.ERR_BUFFER, () -> world.bSend(out.buffer, 2000, out.type, other, 0), "attachBuffer");
            world.bSend(out.buffer, 1, out.type, MPI.PROC_NULL, 0);
            Errors.expect(MPI.ERR_RANK, () -> world.bSendInit(out.buffer, 1, out.type, 2, 0), "destination is 2");
            Errors.expect(MPI.ERR_TAG, () -> world.bSend(out.buffer, 1, out.type, MPI.PROC_NULL, -1), "tag is -1");
            assertNull(MPI.detachBuffer());
            byte[] room = new byte[20_000 + MPI.BSEND_OVERHEAD];
            MPI.attachBuffer(room);
            Errors.expect(MPI.ERR_BUFFER, () -> MPI.attachBuffer(room), "already attached");
            world.bSend(out.buffer, 5000, out.type, other, 0);
            Arrays.fill((int[]) out.buffer, -1);
            Errors.expect(MPI.ERR_BUFFER, () -> world.bSend(out.buffer, 2000, out.type, other, 0), "0 of the 20128");
            world.barrier();
            Ints in = Ints.blank(Kind.DIRECT, 5000);
            world.recv(in.buffer, 5000, MPI.INT, other, 0);
            in.expect("received", i -> i + world.getRank());
            assertSame(room, MPI.detachBuffer());
        });
    }

    @ParameterizedTest(name = "{0} ints")
    @ValueSource(ints = {2, 3000})
    void persistentRequestsCarryWhatTheBufferHoldsAtEachStart(int count) {
        Cluster.simulated(3).seeds(5).run(world -> {
            int previous = (world.getRank() + 2) % 3;
            IntBuffer out = MPI.newIntBuffer(count);
            IntBuffer in = MPI.newIntBuffer(count);
            Prequest[] both = {
                world.sendInit(out, count, MPI.INT, (world.getRank() + 1) % 3, 0),
                world.recvInit(in, count, MPI.INT, MPI.ANY_SOURCE, 0),
                world.sendInit(out, count, MPI.INT, MPI.PROC_NULL, 0)
            };
            assertEquals(MPI.UNDEFINED, Request.waitAny(both));
            for (int round = 0; round < 4; round++) {
                out.put(count - 1, 10 * round + world.getRank());
                Prequest.startAll(both);
                Errors.expect(MPI.ERR_REQUEST, both[1]::start, "active");
                assertEquals(previous, Request.waitAllStatus(both)[1].getSource());
                assertEquals(10 * round + previous, in.get(count - 1));
                assertFalse(both[0].isNull() || both[1].isNull());
            }
            both[1].start();
            both[1].cancel();
            assertTrue(both[1].waitStatus().isCancelled());
            both[1].free();
            assertTrue(both[1].isNull());
            Errors.expect(MPI.ERR_REQUEST, both[1]::start, "freed");
        });
    }

    @Test
    void exchangesCanBeStartedInOppositeOrders() {
        Cluster.simulated(2).run(world -> {
            int rank = world.getRank();
            int other = 1 - rank;
            Ints out = new Ints(Kind.DIRECT, 2000, i -> i + rank);
            Ints in = Ints.blank(Kind.STRIDED_ARRAY, 2000);
            Ints both = new Ints(Kind.ARRAY, 2000, i -> -i - rank);
            Request[] requests = new Request[2];
            for (int which : new int[] {rank, other}) {
                requests[which] = which == 0
                        ? world.iSendRecv(out.buffer, 2000, out.type, other, 0, in.buffer, 2000, in.type, other, 0)
                        : world.iSendRecvReplace(both.buffer, 2000, both.type, other, 1, other, 1);
            }
            assertEquals(1, Request.waitAllStatus(requests)[1].getTag());
            in.expect("two buffers", i -> i + other);
            both.expect("one buffer", i -> -i - other);
        });
    }

    @Test
    void sendRecvReplaceKeepsWhatArrivesBeforeItsOwnMessageHasLeft() {
        Cluster.simulated(2).run(world -> {
            int rank = world.getRank();
            for (Kind kind : List.of(Kind.ARRAY, Kind.DIRECT, Kind.STRIDED_DIRECT)) {
                Ints data = new Ints(kind, 2000, i -> 7 * i + rank);
                if (rank == 0) {
                    world.sendRecvReplace(data.buffer, 2000, data.type, 1, 1, 1, 2);
                    data.expect("a shorter message", i -> 7 * i + (i < 1500 ? 1 : 0));
                } else {
                    world.sSend(data.buffer, 1500, data.type, 0, 2);
                    world.recv(data.buffer, 2000, data.type, 0, 1);
                    data.expect("as it was before", i -> 7 * i);
                }
            }
        });
    }

    @Test
    void sendRecvReplaceOverwritesWhatHasLeftAndKeepsNoCopy() {
        int count = 1 << 20;
        Cluster.simulated(1).forLongMessages().run(world -> {
            Ints data = new Ints(Kind.ARRAY, count, i -> 3 * i + 1);
            Request swap = world.iSendRecvReplace(data.buffer, count, data.type, 0, 1, 0, 1);
            long before = Cluster.counter("scratch_slabs_taken");
            swap.waitFor();
            assertEquals(before, Cluster.counter("scratch_slabs_taken"));
            data.expect("its own", i -> 3 * i + 1);
        });
    }

    @Test
    void sendRecvReplaceLeavesGapsAlone() {
        Cluster.simulated(2).run(world -> {
            int other = 1 - world.getRank();
            Ints data = new Ints(Kind.STRIDED_DIRECT, 2000, i -> i + world.getRank());
            assertEquals(
                    other,
                    world.sendRecvReplace(data.buffer, 2000, data.type, other, 1, other, 1)
                            .getSource());
            data.expect("swapped", i -> i + other);
        });
    }
}
