package dev.verba.transport.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class WipeTrialTest {
    private static final int FRAME_BYTES = 32 << 10;
    private static final int FRAMES = 100 * WipeTrial.LAPS_A_PHASE * (Queue.POOL_BYTES / FRAME_BYTES);

    private final WipeTrial trial = new WipeTrial();
    private boolean wiping = true;

    @Test
    void wipingFollowsWhatTheWriterGainsByIt() {
        assertEquals(0, shareWiped(1000, 1100), 0.05);
        assertEquals(1, shareWiped(2000, 4000), 0.05);
        assertEquals(0, shareWiped(1000, 1100), 0.05);
        assertEquals(0, shareWiped(5000, 5000), 0.05);
        assertEquals(1, shareWiped(1000, 3000), 0.05);
    }

    private double shareWiped(long wipedNanos, long unwipedNanos) {
        int wiped = 0;
        for (int frame = 1; frame <= FRAMES; frame++) {
            long interruption = frame % 501 == 0 ? 100_000 : 0;
            wiping = trial.filled(FRAME_BYTES, (wiping ? wipedNanos : unwipedNanos) + interruption);
            wiped += wiping ? 1 : 0;
        }
        return (double) wiped / FRAMES;
    }
}
