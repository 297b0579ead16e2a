package dev.verba.tests.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.memory.Registration;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.tests.support.TestedTransports;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What every transport promises. The property {@code verba.test.transports} lists those to test. */
@ParameterizedClass(name = "{0}")
@MethodSource("transports")
class TransportContractTest {
    private static final long MAX_BUFFERED_BYTES = 256 << 20;

    @Parameter
    String transport;

    static Stream<String> transports() {
        return TestedTransports.names();
    }

    /** Every small size, and those around each power of two and each limit, up and then down. */
    private static List<Integer> sizes(LinkLimits limits) {
        List<Integer> edges = new ArrayList<>(List.of(limits.eagerBytes(), limits.maxFrameBytes()));
        for (int power = 256; power <= limits.maxFrameBytes(); power *= 2) {
            edges.add(power);
        }
        List<Integer> sizes =
                new ArrayList<>(IntStream.rangeClosed(1, 300).boxed().toList());
        for (int edge : edges) {
            IntStream.of(-8, -1, 0, 1, LinkLimits.HEADER_BYTES)
                    .map(step -> edge + step)
                    .filter(bytes -> bytes > 0 && bytes <= limits.maxFrameBytes())
                    .forEach(sizes::add);
        }
        sizes.addAll(List.copyOf(sizes.reversed()));
        return sizes;
    }

    @Test
    void framesOfEverySizeArriveInOrderBothWaysAtOnce() throws Exception {
        Job.run(transport, 2, rank -> {
            int peer = 1 - rank.id;
            List<Integer> sizes = sizes(rank.link(peer).limits());
            sizes.forEach(bytes -> rank.send(peer, bytes));
            rank.awaitFrames(peer, sizes.size());
            rank.meet();
            assertEquals(sizes, rank.received(peer));
            rank.printCounters();
        });
    }

    @Test
    void aRankReachesItself() throws Exception {
        Job.run(transport, 1, rank -> {
            List<Integer> sizes = sizes(rank.link(0).limits());
            sizes.forEach(bytes -> rank.send(0, bytes));
            rank.awaitFrames(0, sizes.size());
            assertEquals(sizes, rank.received(0));
            assertEquals(0, rank.poll(), "work when idle");
        });
    }

    @Test
    void oneRankTalksWithManyAtOnce() throws Exception {
        int ranks = 12;
        Job.run(transport, ranks, rank -> {
            int[] peers = rank.id == 0 ? IntStream.range(1, ranks).toArray() : new int[] {0};
            int largest = rank.link(peers[0]).limits().maxFrameBytes();
            List<Integer> sizes = IntStream.range(0, 150)
                    .mapToObj(i -> i == 100 ? largest : Math.min(largest, i % 50 == 0 ? 20_000 : 1 + 3 * i))
                    .toList();
            for (int bytes : sizes) {
                for (int peer : peers) {
                    rank.send(peer, bytes);
                }
            }
            for (int peer : peers) {
                rank.awaitFrames(peer, sizes.size());
                assertEquals(sizes, rank.received(peer));
                rank.link(peer); // Checks the transport.
            }
        });
    }

    @Test
    void ranksThatAllAskForEachOtherAtOnceGetOneLinkEach() throws Exception {
        int ranks = 5;
        Job.run(transport, ranks, rank -> {
            rank.meet();
            IntStream.range(0, ranks).forEach(rank.network::link);
            List<Link> links = IntStream.range(0, ranks).mapToObj(rank::link).toList();
            for (int i = 0; i < 10 * ranks; i++) {
                rank.send(i % ranks, 40);
            }
            IntStream.range(0, ranks).forEach(peer -> rank.awaitFrames(peer, 10));
            rank.meet();
            for (int peer = 0; peer < ranks; peer++) {
                assertSame(links.get(peer), rank.link(peer));
                assertEquals(Collections.nCopies(10, 40), rank.received(peer));
            }
        });
    }

    @Test
    void anAbandonedFrameIsNeverDeliveredAndKeepsNoRoom() throws Exception {
        Job.run(transport, 2, rank -> {
            for (int peer : new int[] {1 - rank.id, rank.id}) {
                Link link = rank.link(peer);
                int[] choices = {1, 100, 2000, link.limits().maxFrameBytes()};
                List<Integer> sizes = new ArrayList<>();
                for (int i = 0; i < 64; i++) {
                    // Before the first frame, more than any queue or pool holds.
                    for (int times = i == 0 ? 600 : 1; times > 0; times--) {
                        rank.abandon(peer, choices[(i + times) % 4]);
                    }
                    sizes.add(choices[i / 4 % 4]);
                    rank.send(peer, sizes.getLast());
                }
                rank.abandon(peer, 2000);
                rank.pollUntil(link::isFlushed);
                rank.awaitFrames(peer, sizes.size());
                rank.meet();
                assertEquals(sizes, rank.received(peer));
            }
        });
    }

    @Test
    void ranksThatAbandonAFrameAndSendNoMoreKeepNoRoom() throws Exception {
        Job.run(transport, 10, rank -> {
            int largest = rank.link(rank.id == 0 ? 1 : 0).limits().maxFrameBytes();
            if (rank.id > 1) {
                rank.abandon(0, largest);
                rank.poll();
            }
            rank.meet();
            if (rank.id == 1) {
                IntStream.range(0, 10).forEach(_ -> rank.send(0, largest));
            } else if (rank.id == 0) {
                rank.awaitFrames(1, 10);
                IntStream.range(2, 10).forEach(peer -> assertEquals(List.of(), rank.received(peer)));
            }
        });
    }

    /** A rank that makes no call is to the others like one that is stopped or dead. */
    @Test
    void anOpenClaimHoldsUpNobodyAndCanStillBeCommitted() throws Exception {
        Job.run(transport, 4, rank -> {
            int largest = rank.link(rank.id == 0 ? 1 : 0).limits().maxFrameBytes();
            switch (rank.id) {
                case 0 -> {
                    rank.awaitFrames(3, 30);
                    rank.tell("passed", 1);
                    rank.awaitFrames(1, 2);
                    rank.awaitFrames(2, 2);
                    assertEquals(List.of(largest, 7), rank.received(1));
                    assertEquals(List.of(50, 7), rank.received(2));
                }
                case 3 -> {
                    rank.learn("claimed1");
                    rank.learn("claimed2");
                    IntStream.range(0, 30).forEach(i -> rank.send(0, i % 3 == 0 ? 9 : largest));
                }
                default -> {
                    rank.sendSlowly(0, rank.id == 1 ? largest : 50, () -> {
                        rank.tell("claimed" + rank.id, 1);
                        rank.waitUntil(() -> rank.isTold("passed"));
                    });
                    rank.send(0, 7);
                }
            }
        });
    }

    /** Sends until the link stays full although this end polls. */
    private static void fill(Rank rank, int peer, int frameBytes) {
        long bytes = 0;
        for (int refusals = 0; refusals < 20; ) {
            if (rank.trySend(peer, frameBytes)) {
                bytes += frameBytes;
                assertTrue(bytes < MAX_BUFFERED_BYTES, "the link buffers without bound");
            } else {
                refusals++;
                rank.poll();
            }
        }
    }

    @Test
    void aLinkFillsUpAndRecovers() throws Exception {
        Job.run(transport, 2, rank -> {
            int largest = rank.link(1 - rank.id).limits().maxFrameBytes();
            for (int frameBytes : new int[] {largest, Math.min(largest, 999)}) {
                String round = " of " + frameBytes;
                if (rank.id == 0) {
                    rank.learn("resting" + round);
                    fill(rank, 1, frameBytes);
                    rank.tell("frames" + round, rank.sent(1) + 3);
                    IntStream.range(0, 3).forEach(_ -> rank.send(1, frameBytes));
                    rank.pollUntil(rank.link(1)::isFlushed);
                } else {
                    rank.tell("resting" + round, 1);
                    rank.waitUntil(() -> rank.isTold("frames" + round));
                    rank.awaitFrames(0, (int) rank.learn("frames" + round));
                    assertEquals(rank.learn("frames" + round), rank.received(0).size());
                }
                rank.meet();
            }
        });
    }

    @Test
    void aPeerThatIsNotPollingBlocksNoOther() throws Exception {
        Job.run(transport, 3, rank -> {
            if (rank.id == 1) {
                rank.waitUntil(() -> rank.isTold("frames"));
                rank.awaitFrames(0, (int) rank.learn("frames"));
                return;
            }
            int peer = 2 - rank.id;
            int largest = rank.link(peer).limits().maxFrameBytes();
            if (rank.id == 0) {
                fill(rank, 1, rank.link(1).limits().maxFrameBytes());
                fill(rank, 1, 999);
                rank.tell("full", 1);
            }
            rank.learn("full");
            for (int i = 1; i <= 8; i++) {
                rank.send(peer, i % 2 == 0 ? largest : 8);
                rank.awaitFrames(peer, i);
            }
            if (rank.id == 0) {
                rank.tell("frames", rank.sent(1));
            }
        });
    }

    @Test
    void aLinkIsMadeWithoutThePeerAndFlushedFramesArriveWithoutTheSender() throws Exception {
        for (int sender = 0; sender < 2; sender++) {
            int from = sender;
            Job.run(transport, 2, rank -> {
                int peer = 1 - rank.id;
                if (rank.id == from) {
                    Link link = rank.link(peer);
                    rank.send(peer, 100);
                    rank.tell("sent", 1);
                    IntStream.range(0, 6)
                            .forEach(_ -> rank.send(peer, link.limits().maxFrameBytes()));
                    rank.pollUntil(link::isFlushed);
                    rank.waitUntil(() -> rank.isTold("received"));
                } else {
                    rank.waitUntil(() -> rank.isTold("sent"));
                    rank.awaitFrames(peer, 7);
                    rank.tell("received", 1);
                }
            });
        }
    }

    @Test
    void theSinkMaySendOnAnyLink() throws Exception {
        int frames = 200;
        Job.run(transport, 3, rank -> {
            int largest = rank.link((rank.id + 1) % 3).limits().maxFrameBytes();
            IntStream.range(0, 3).forEach(rank::link);
            // Each arrival prompts a frame to every rank, the sender and this one included.
            rank.onArrival = _ -> {
                for (int peer = 0; peer < 3; peer++) {
                    if (rank.sent(peer) < frames) {
                        rank.trySend(peer, Math.min(largest, rank.sent(peer) % 40 == 0 ? 30_000 : 24));
                    }
                }
            };
            for (int peer = 0; peer < 3; peer++) {
                int to = peer;
                rank.pollUntil(() -> rank.sent(to) > 0 || rank.trySend(to, 24));
            }
            rank.awaitFrames(rank.id, 3);
            for (int peer = 0; peer < 3; peer++) {
                int to = peer; // What met a full link inside the sink is sent from here.
                rank.pollUntil(() -> rank.sent(to) == frames || (rank.trySend(to, 24) && rank.sent(to) == frames));
            }
            IntStream.range(0, 3).forEach(peer -> rank.awaitFrames(peer, frames));
        });
    }

    @Test
    void anErrorInTheSinkComesOutOfThePollAndLosesNoOtherFrame() throws Exception {
        Job.run(transport, 2, rank -> {
            Error error = new OutOfMemoryError();
            rank.onArrival = from -> {
                if (rank.received(from).size() == 2) {
                    throw error;
                }
            };
            for (int peer : new int[] {1 - rank.id, rank.id}) {
                Error thrown = assertThrows(Error.class, () -> {
                    rank.send(peer, 10);
                    rank.send(peer, 2000);
                    rank.awaitFrames(peer, 2);
                });
                assertSame(error, thrown);
                while (rank.sent(peer) < 3) {
                    rank.send(peer, 30);
                }
                rank.awaitFrames(peer, 3);
            }
        });
    }

    @Test
    void eachCallMayComeFromAnotherThread() throws Exception {
        Job.run(transport, 2, rank -> {
            int peer = 1 - rank.id;
            rank.waitUntil(() -> onNewThread(() -> rank.poll() >= 0 && rank.network.link(peer) != null));
            int largest = rank.link(peer).limits().maxFrameBytes();
            for (int i = 1; i <= 12; i++) {
                int frames = i;
                int bytes = i % 4 == 0 ? largest : i;
                rank.waitUntil(() -> onNewThread(() -> rank.poll() >= 0 && rank.trySend(peer, bytes)));
                rank.waitUntil(() -> onNewThread(
                        () -> rank.poll() >= 0 && rank.received(peer).size() >= frames));
            }
        });
    }

    private static boolean onNewThread(BooleanSupplier call) {
        return CompletableFuture.supplyAsync(call::getAsBoolean, task -> new Thread(task).start())
                .join();
    }

    @Test
    void anInterruptedThreadLosesNeitherItsLinkNorItsInterrupt() throws Exception {
        Job.run(transport, 2, rank -> {
            int peer = 1 - rank.id;
            Thread.currentThread().interrupt();
            for (int i = 1; i <= 5; i++) {
                rank.send(peer, 50);
                rank.awaitFrames(peer, i);
            }
            assertTrue(Thread.interrupted());
        });
    }

    @Test
    void directTransfersOfAnySizeFillTheirRangeAndNoMore() throws Exception {
        Job.run(transport, 2, rank -> {
            Transfers transfers = new Transfers(rank);
            long[] sizes = {1, 8, 4097, 65_537, (8 << 20) + 4099};
            for (int i = 0; i < sizes.length; i++) {
                try (Arena arena = Arena.ofShared()) {
                    transfers.moveEachWayOffered(i % 2, arena.allocate(sizes[i] + 2 * Transfers.MARGIN), 1);
                }
            }
            rank.printCounters();
        });
    }

    @Test
    void theSameMemoryMovesAgainAndInParts() throws Exception {
        Job.run(transport, 2, rank -> {
            Transfers transfers = new Transfers(rank);
            try (Arena arena = Arena.ofShared()) {
                MemorySegment memory = arena.allocate(300_001);
                for (int parts : new int[] {1, 1, 3, 200}) {
                    transfers.moveEachWayOffered(0, memory, parts);
                    transfers.moveEachWayOffered(1, memory, parts);
                }
            }
            rank.printCounters();
        });
    }

    @Test
    void memoryFreedAndAllocatedAgainGetsTheNewBytes() throws Exception {
        Job.run(transport, 2, rank -> {
            Transfers transfers = new Transfers(rank);
            for (int round = 0; round < 5; round++) {
                try (Arena arena = Arena.ofConfined()) {
                    transfers.moveEachWayOffered(0, arena.allocate(600_000), 1);
                }
            }
        });
    }

    @Test
    void writesCrossWhileFramesFlowAndTheirCompletionsMaySend() throws Exception {
        long bytes = 3 << 20;
        Job.run(transport, 2, rank -> {
            int peer = 1 - rank.id;
            DirectAccess direct = rank.link(peer).directAccess();
            try (Arena arena = Arena.ofShared()) {
                long out = arena.allocate(bytes).address();
                long in = arena.allocate(bytes).address();
                Noise.write(rank.id, out, bytes);
                Registration source = direct.register(out, bytes, arena.scope(), false);
                Registration target = direct.register(in, bytes, arena.scope(), true);
                rank.tell("key" + rank.id, target.key());
                rank.tell("address" + rank.id, in);
                long key = rank.learn("key" + peer);
                long address = rank.learn("address" + peer);
                AtomicBoolean written = new AtomicBoolean();
                rank.pollUntil(() -> direct.tryWrite(source, out, key, address, bytes, () -> {
                    written.set(true);
                    rank.trySend(peer, 2);
                }));
                IntStream.range(0, 50).forEach(_ -> rank.send(peer, 700));
                rank.pollUntil(written::get);
                rank.send(peer, 1);
                rank.pollUntil(() -> rank.received(peer).contains(1));
                Noise.check(peer, in, bytes);
                rank.meet();
                source.release();
                target.release();
            }
        });
    }
}
