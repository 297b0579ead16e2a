package mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.strict.Rack;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Point-to-point, collective and one-sided calls over RDMA, on each card of the strict verbs double. */
class CardsTest {
    /** Moves directly, and in more than one piece on the small card. */
    private static final int LONG = 30_001;

    @ParameterizedTest
    @EnumSource
    void everyChapterKeepsTheCardsRules(Profile profile) throws Exception {
        int ranks = 4;
        Rack rack = new Rack(profile, ranks, Long.getLong("verba.seed", 1));
        Cluster.threaded(ranks).with("btl", "self,rdma").runOn(rack, System.err::println, world -> {
            for (Ints.Kind kind : Ints.Kind.values()) {
                passRound(world, kind, 0, 1, 50, 5000, LONG);
            }
            passRound(world, Ints.Kind.DIRECT, 600_001); // More than any card's largest message.
            for (Trials.Style style : Trials.Style.values()) {
                new Trials(world, style).all(style == Trials.Style.BLOCKING ? 5000 : 7);
            }
            new Trials(world, Trials.Style.BLOCKING).broadcast(LONG);
            accessWindow(world);
            for (String counter : List.of("rdma_pooled_sends", "rdma_reads", "osc_card_puts", "osc_card_gets")) {
                assertTrue(Cluster.counter(counter) > 0, counter);
            }
        });
        rack.assertNoMistakeAndNoLeak();
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void whicheverCallFailsTheJobFallsBackAndSaysSoOrEndsAndSaysWhy(Profile profile) throws Exception {
        Rack.injectIntoEveryCall(profile, 3, rack -> {
            List<String> notices = new CopyOnWriteArrayList<>();
            AtomicBoolean fellBack = new AtomicBoolean();
            Cluster.threaded(3)
                    .with("btl", "^shm")
                    .with("btl_rdma_timeout", "8")
                    .with("osc_progress_thread", "false")
                    .runOn(rack, notices::add, world -> {
                        passRound(world, Ints.Kind.DIRECT, 1, 5000, LONG);
                        passRound(world, Ints.Kind.ARRAY, LONG);
                        new Trials(world, Trials.Style.BLOCKING).allToAll(9);
                        accessWindow(world);
                        if (world.getTransport((world.getRank() + 1) % 3).equals("tcp")) {
                            fellBack.set(true);
                        }
                    });
            assertEquals(
                    fellBack.get(),
                    notices.stream().anyMatch(line -> line.contains("using tcp instead of rdma")),
                    notices::toString);
        });
    }

    private static void passRound(Intracomm world, Ints.Kind kind, int... counts) {
        int rank = world.getRank();
        int left = (rank + world.getSize() - 1) % world.getSize();
        for (int count : counts) {
            Ints out = new Ints(kind, count, i -> Trials.value(rank, i));
            Ints in = Ints.blank(kind, count);
            world.sendRecv(
                    out.buffer, count, out.type, (rank + 1) % world.getSize(), 0, in.buffer, count, in.type, left, 0);
            in.expect(count + " of " + kind, i -> Trials.value(left, i));
        }
    }

    /** Each rank puts to its right and gets that back, and all add to one more cell of rank 0. */
    private static void accessWindow(Intracomm world) {
        int rank = world.getRank();
        int size = world.getSize();
        IntBuffer own = MPI.newIntBuffer(LONG + 1);
        Ints back = Ints.blank(Ints.Kind.DIRECT, LONG);
        Win win = new Win(own, LONG + 1, 1, MPI.INFO_NULL, world);
        win.fence(0);
        Ints mine = new Ints(Ints.Kind.DIRECT, LONG, i -> Trials.value(rank, i));
        win.put(mine.buffer, LONG, MPI.INT, (rank + 1) % size, 0, LONG, MPI.INT);
        win.accumulate(new int[] {rank + 1}, 1, MPI.INT, 0, LONG, 1, MPI.INT, MPI.SUM);
        win.fence(MPI.MODE_NOSUCCEED);
        assertEquals(rank == 0 ? size * (size + 1) / 2 : 0, own.get(LONG));
        win.lock(MPI.LOCK_SHARED, (rank + 1) % size, 0);
        win.get(back.buffer, LONG, MPI.INT, (rank + 1) % size, 0, LONG, MPI.INT);
        win.unlock((rank + 1) % size);
        back.expect("what was put", i -> Trials.value(rank, i));
        win.free();
    }

    @Test
    void aFreshDirectBufferForEachMessageLeavesNoneAlive() throws Exception {
        int bytes = 256 << 10;
        Rack rack = new Rack(Profile.ROCE, 2, Long.getLong("verba.seed", 1));
        List<WeakReference<ByteBuffer>> used = new CopyOnWriteArrayList<>();
        Cluster.threaded(2).with("btl", "self,rdma").runOn(rack, System.err::println, world -> {
            for (int step = 1; step <= 20; step++) {
                ByteBuffer buffer = MPI.newByteBuffer(bytes);
                used.add(new WeakReference<>(buffer));
                if (world.getRank() == 0) {
                    world.send(Span.of(buffer.putInt(bytes - 4, step)), 1, 0);
                } else {
                    world.recv(Span.of(buffer), 0, 0);
                    assertEquals(step, buffer.getInt(bytes - 4));
                }
            }
            world.barrier();
            if (world.getRank() == 1) {
                assertTrue(Cluster.counter("rdma_reads") >= 20);
                System.gc();
                assertEquals(
                        List.of(),
                        used.stream().filter(buffer -> !buffer.refersTo(null)).toList());
            }
            world.barrier();
        });
        rack.assertNoMistakeAndNoLeak();
    }

    @ParameterizedTest
    @EnumSource
    void noCardTouchesASharedArenaThatHasBeenClosed(Profile profile) throws Exception {
        Rack rack = new Rack(profile, 2, Cluster.FIRST_SEED);
        Cluster.threaded(2).with("btl", "self,rdma").runOn(rack, System.err::println, world -> {
            int rank = world.getRank();
            SplittableRandom random = new SplittableRandom(Cluster.FIRST_SEED);
            List<Freeing> arenas = new ArrayList<>();
            for (int round = 0; round < 60; round++) {
                boolean closes = round > 0 && random.nextBoolean() == (rank == 0);
                int polls = random.nextInt(1 << random.nextInt(8));
                Freeing arena = new Freeing(false);
                arenas.add(arena);
                MemorySegment memory = arena.ints(LONG, i -> Trials.value(rank, i));
                Request request =
                        rank == 0 ? world.iSend(memory, LONG, MPI.INT, 1, 0) : world.iRecv(memory, LONG, MPI.INT, 0, 0);
                for (int poll = 0; poll < polls; poll++) {
                    world.iProbe(rank, 1);
                }
                if (closes) {
                    arena.close();
                }
                try {
                    request.waitFor();
                    if (!closes) {
                        assertArrayEquals(Ints.array(LONG, i -> Trials.value(0, i)), memory.toArray(JAVA_INT));
                    }
                } catch (MPIException error) {
                    assertEquals(MPI.ERR_BUFFER, error.getErrorClass());
                }
                arena.close();
                world.barrier();
            }
            arenas.forEach(Freeing::expectUntouchedSinceClosing);
            assertTrue(rank == 1 || Cluster.counter("rdma_writes") > 0);
        });
        rack.assertNoMistakeAndNoLeak();
    }
}
