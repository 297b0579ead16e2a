package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowControlTest {
    /** The announcements that the least limit holds, and what a link may send beyond them. */
    private static final int KEPT = 32_768;

    private static final int SLACK = 1024;

    private static Request[] flood(Intracomm world, int messages) {
        Request[] sends = new Request[messages];
        Arrays.setAll(sends, index -> world.iSend(new int[] {index}, 1, MPI.INT, 0, 0));
        return sends;
    }

    @ParameterizedTest
    @ValueSource(strings = {"self,shm", "self,tcp"})
    void aRankThatOnlySendsGetsItsCreditBack(String btl) {
        Semaphore taken = new Semaphore(0);
        ThreadRanks.of(2).with("btl", btl).with("pml_unexpected_limit", "64k").run(world -> {
            world.barrier();
            long eagerBefore = Cluster.counter("eager_sends");
            int[] data = new int[256];
            for (int step = 1; step <= 2000; step++) {
                if (world.getRank() == 0) {
                    Arrays.fill(data, step);
                    world.send(data, data.length, MPI.INT, 1, 1);
                    world.send(-step, 1, 2);
                    taken.acquire();
                } else {
                    assertEquals(-step, world.recvInt(0, 2));
                    world.recv(data, data.length, MPI.INT, 0, 1);
                    assertEquals(step, data[255]);
                    taken.release();
                }
            }
            assertEquals(world.getRank() == 0 ? 4000 : 0, Cluster.counter("eager_sends") - eagerBefore);
        });
    }

    /** The limit gives each link the share that it has in a job of 10,000. */
    @MpiTest(mca = "pml_unexpected_limit=6710")
    void aLinkInUseHasRoomForASwapInAnyJob(Intracomm world) {
        int rank = world.getRank();
        int[] in = new int[1024];
        for (int round = 0; round < 200; round++) {
            int salt = round;
            world.send(Ints.array(1024, index -> index + salt + rank), 1024, MPI.INT, 1 - rank, 0);
            world.recv(in, 1024, MPI.INT, 1 - rank, 0);
            assertArrayEquals(Ints.array(1024, index -> index + salt + 1 - rank), in);
        }
    }

    @MpiTest(mca = "pml_unexpected_limit=64k")
    void announcementsAreHeldBackAtTheLimitAndArriveInOrder(Intracomm world) {
        int messages = 2 * KEPT;
        if (world.getRank() == 1) {
            Request.waitAll(flood(world, messages));
            return;
        }
        while (Cluster.counter("unexpected_queue_depth") <= KEPT + 128) {
            world.iProbe(1, 1);
        }
        for (int poll = 0; poll < 20_000; poll++) {
            world.iProbe(1, 1);
        }
        for (int index = 0; index < messages; index++) {
            assertEquals(index, world.recvInt(1, 0));
        }
        assertTrue(Cluster.counter("unexpected_queue_peak") < KEPT + SLACK);
    }

    @Test
    void aMessageThatIsStuckBehindAFloodEndsTheJobAndNamesTheLimit() {
        String end = assertThrows(
                        RankFailedException.class,
                        () -> ThreadRanks.of(2)
                                .with("pml_unexpected_limit", "64k")
                                .run(world -> {
                                    if (world.getRank() == 1) {
                                        flood(world, 2 * KEPT);
                                    }
                                    world.barrier();
                                }))
                .getMessage();
        assertTrue(end.contains("waits for rank 1") && end.contains("pml_unexpected_limit"), end);
    }

    @Test
    void freeingACommunicatorFreesItsUnreceivedMessages() {
        Cluster.simulated(2).seeds(10).run(world -> {
            for (int round = 0; round < 20; round++) {
                Intracomm copy = world.dup();
                Request[] sends = new Request[world.getRank() == 1 ? 4 : 0];
                Arrays.setAll(sends, tag -> copy.iSend(Ints.array(500, j -> j + 1), 1 << (2 * tag), MPI.INT, 0, tag));
                if (round % 2 == 0) {
                    world.barrier();
                }
                copy.free();
                Request.waitAll(sends);
                world.barrier();
            }
            assertEquals(0, Cluster.counter("unexpected_queue_depth"));
        });
    }

    @Test
    void aPersistentReceiveOutlivesItsCommunicator() {
        Cluster.simulated(2).run(world -> {
            Intracomm copy = world.dup();
            int[] value = {world.getRank() + 41};
            Prequest request = world.getRank() == 0
                    ? copy.recvInit(value, 1, MPI.INT, 1, 0)
                    : copy.sendInit(value, 1, MPI.INT, 0, 0);
            copy.free();
            if (world.getRank() == 1) {
                request.start();
            }
            world.barrier();
            if (world.getRank() == 0) {
                request.start();
            }
            request.waitFor();
            assertEquals(42, value[0]);
        });
    }

    /** Were a cancel to search its queue, this would take 10^11 steps. Half of the sends have not even left. */
    @Tag("slow")
    @MpiTest(mca = "pml_unexpected_limit=128m")
    void sendsAreCancelledInAnyOrder(Intracomm world) {
        int announced = 1 << 19;
        if (world.getRank() == 1) {
            List<Request> sends = new ArrayList<>();
            for (int index = 0; index < 2 * announced; index++) {
                sends.add(world.isSend(new int[] {index}, 1, MPI.INT, 0, 0));
            }
            world.recvInt(0, 2);
            Request kept = sends.remove(1234);
            Collections.shuffle(sends, new Random(5));
            sends.forEach(Request::cancel);
            sends.forEach(send -> assertTrue(send.waitStatus().isCancelled()));
            world.send(7, 0, 1);
            kept.waitFor();
        } else {
            while (Cluster.counter("unexpected_queue_depth") < announced) {
                world.iProbe(1, 1);
            }
            world.send(0, 1, 2);
            Request done = world.iRecv(new int[1], 1, MPI.INT, 1, 1);
            while (!done.test()) {
                Thread.onSpinWait();
            }
            assertEquals(1234, world.recvInt(1, 0));
            assertEquals(0, Cluster.counter("unexpected_queue_depth"));
        }
    }
}
