package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.getInt;
import static dev.verba.datatype.memory.NativeMemory.putInt;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.engine.transport.LifeSigns;
import java.lang.foreign.Arena;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The test stands in for the kernel. {@code KilledRanksTest} has the real one. */
class RobustLifeSignsTest {
    private static final int FUTEX_OWNER_DIED = 0x4000_0000;

    @Test
    @Timeout(60)
    void aMarkedRankIsNamedOnceUnlessItMayStillBeWriting() throws InterruptedException {
        try (Arena arena = Arena.ofShared()) {
            long theirs = arena.allocate(Queue.CELL_BYTES, Queue.CELL_BYTES).address();
            RobustLifeSigns victim = new RobustLifeSigns(theirs);
            RobustLifeSigns watcher = new RobustLifeSigns(
                    arena.allocate(Queue.CELL_BYTES, Queue.CELL_BYTES).address());
            try {
                watcher.watch(7, theirs);
                watcher.watch(
                        9, arena.allocate(Queue.CELL_BYTES, Queue.CELL_BYTES).address());
                while (getInt(theirs) == 0) {
                    Thread.sleep(1);
                }
                assertEquals(LifeSigns.NOBODY, watcher.nextDead());
                victim.withdraw();
                assertEquals(0, getInt(theirs));

                victim.noteWriting(true);
                putInt(theirs, FUTEX_OWNER_DIED);
                assertEquals(LifeSigns.NOBODY, watcher.nextDead());
                victim.noteWriting(false);
                assertEquals(7, watcher.nextDead());
                assertEquals(LifeSigns.NOBODY, watcher.nextDead());
            } finally {
                victim.withdraw();
                watcher.withdraw();
            }
        }
    }
}
