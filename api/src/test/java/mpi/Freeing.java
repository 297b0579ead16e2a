package mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** An arena whose memory is poisoned when it closes, and then kept, so that a late read or write shows. */
final class Freeing implements AutoCloseable {
    static final int POISON = 0x7EEEEEEE;

    private final Arena arena;
    private final List<MemorySegment> kept = new ArrayList<>();

    Freeing(boolean confined) {
        arena = confined ? Arena.ofConfined() : Arena.ofShared();
    }

    @SuppressWarnings("restricted")
    MemorySegment ints(int count, IntUnaryOperator valueAt) {
        MemorySegment memory = Arena.ofAuto().allocateFrom(JAVA_INT, Ints.array(count, valueAt));
        kept.add(memory);
        return memory.reinterpret(
                arena, _ -> MemorySegment.copy(Ints.array(count, _ -> POISON), 0, memory, JAVA_INT, 0, count));
    }

    boolean isOpen() {
        return arena.scope().isAlive();
    }

    @Override
    public void close() {
        if (isOpen()) {
            arena.close();
        }
    }

    void expectUntouchedSinceClosing() {
        for (MemorySegment memory : kept) {
            for (int value : memory.toArray(JAVA_INT)) {
                assertEquals(POISON, value, "freed memory was written");
            }
        }
    }
}
