package dev.verba.engine.transport.select;

import static dev.verba.engine.transport.select.PacedPoller.IDLE_AFTER_NANOS;
import static dev.verba.engine.transport.select.PacedPoller.IDLE_INTERVAL_NANOS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Transport;
import org.junit.jupiter.api.Test;

class PacedPollerTest {
    private long nowNanos;
    private int polls;
    private int work;

    private final PacedPoller poller = new PacedPoller(
            new Transport() {
                @Override
                public int poll(FrameSink sink) {
                    polls++;
                    return work;
                }

                @Override
                public void close() {}
            },
            () -> nowNanos);

    private int pollsPassedOn(int count, long stepNanos) {
        polls = 0;
        for (int i = 0; i < count; i++) {
            nowNanos += stepNanos;
            poller.poll(null);
        }
        return polls;
    }

    @Test
    void onlyAnIdleTransportIsSkippedAndNeverAfterASleep() {
        assertEquals(100, pollsPassedOn(100, IDLE_AFTER_NANOS / 100));
        assertEquals(10, pollsPassedOn(1000, IDLE_INTERVAL_NANOS / 100));
        assertEquals(5, pollsPassedOn(5, 1_000_000));
        work = 1;
        assertEquals(1, pollsPassedOn(1, IDLE_INTERVAL_NANOS));
        work = 0;
        assertEquals(50, pollsPassedOn(50, 10));
    }
}
