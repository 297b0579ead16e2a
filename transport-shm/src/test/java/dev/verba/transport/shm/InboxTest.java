package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers that pause between claim and commit, or never commit, beside one that goes on. */
class InboxTest implements FrameSink {
    private static final int WRITERS = 6;

    private final MemorySegment memory = Arena.ofAuto().allocate(Queue.BYTES, Queue.CELL_BYTES);
    private final InboxReader reader =
            new InboxReader(memory.address(), IntStream.range(0, WRITERS).toArray(), true, (_, _) -> fail("no lane"));
    private final List<Writer> writers =
            IntStream.range(0, WRITERS).mapToObj(Writer::new).toList();
    private SplittableRandom random = new SplittableRandom(1);

    private final class Writer {
        final OpenClaim open = new OpenClaim();
        final ArrayDeque<byte[]> unread = new ArrayDeque<>();
        final QueueWriter queue;
        byte[] frame;
        long address;

        Writer(int number) {
            queue = new QueueWriter(memory.address(), number, open);
        }

        void claim(int bytes) {
            frame = new byte[bytes];
            random.nextBytes(frame);
            for (int polls = 0; (address = queue.claim(bytes)) == Link.FULL; polls++) {
                assertTrue(polls < 10_000, "the inbox stays full");
                reader.poll(InboxTest.this);
            }
        }

        void fill() {
            MemorySegment.copy(frame, 0, ALL, JAVA_BYTE, address, frame.length);
        }

        void commit() {
            queue.commit();
            unread.addLast(frame);
            frame = null;
        }

        void send(int bytes) {
            claim(bytes);
            fill();
            commit();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 3000, Queue.MAX_FRAME_BYTES})
    void framesStayWholeAndInOrderWhateverTheOthersDo(int longestBytes) {
        random = new SplittableRandom(longestBytes);
        for (int step = 0; step < 20_000; step++) {
            // The higher a writer's number, the longer its pauses.
            int number = Math.min(WRITERS - 1, Integer.numberOfTrailingZeros(random.nextInt()) / 2);
            Writer writer = writers.get(number);
            if (writer.frame == null || random.nextInt(8) == 0) {
                writer.claim(1 + random.nextInt(number % 3 == 0 ? longestBytes : Math.min(longestBytes, 300)));
                writer.fill();
            } else {
                if (random.nextBoolean()) {
                    writer.fill();
                }
                writer.commit();
            }
            IntStream.range(0, random.nextInt(40) == 0 ? 100 : 0).forEach(_ -> reader.poll(this));
        }
        drain();
    }

    /** A word's sequence number comes round after 128 laps. */
    @ParameterizedTest
    @ValueSource(ints = {1, 126, 127, 128, 129})
    void aClaimOutlastsAnyNumberOfLapsAndThenAllItsRoomComesBack(int laps) {
        Writer busy = writers.get(0);
        Writer late = writers.get(1);
        Writer thrower = writers.get(2);
        IntStream.range(0, Queue.CELLS).forEach(_ -> busy.send(5));
        late.claim(Queue.MAX_FRAME_BYTES);
        late.fill();
        thrower.claim(8);
        IntStream.range(0, laps * (Queue.CELLS - 2) - 9).forEach(i -> busy.send(i % 16 == 0 ? 2000 : 9));
        drain();
        late.commit();
        thrower.open.abandon();
        for (int i = 0; i < 3 * Queue.CELLS; i++) {
            busy.send(9);
            Stream.generate(() -> reader.poll(this)).takeWhile(work -> work > 0).forEach(_ -> {});
        }
        drain();
        assertEquals(-1, memory.asSlice(Queue.PINNED_BLOCKS, 120).mismatch(MemorySegment.ofArray(new byte[120])));
    }

    private void drain() {
        IntStream.range(0, 2000).forEach(_ -> reader.poll(this));
        writers.forEach(writer -> assertEquals(0, writer.unread.size(), "frames held up"));
    }

    @Override
    public void onFrame(int peer, long address, int bytes) {
        assertArrayEquals(
                writers.get(peer).unread.removeFirst(),
                ALL.asSlice(address, bytes).toArray(JAVA_BYTE));
    }

    @Override
    public void onLinkFailure(int peer, LinkFailure failure) {
        fail(failure.toString());
    }
}
