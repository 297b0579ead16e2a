package dev.verba.transport.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.verba.engine.transport.Link;
import java.lang.foreign.Arena;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** One writer and its reader go round a lane, which is at times empty and at times full. */
@JCStressTest
@Outcome(id = "false, false", expect = ACCEPTABLE, desc = "Every frame whole and in order")
@Outcome(expect = FORBIDDEN, desc = "A frame was wrong, or missing")
@State
public class LaneStress {
    private final Arena arena = Arena.ofShared();
    private final long inbox = arena.allocate(Queue.BYTES, Queue.CELL_BYTES).address();
    private final long lane = arena.allocate(Queue.BYTES, Queue.CELL_BYTES).address();
    private final NumberedFrames frames = new NumberedFrames();
    private volatile boolean written;

    @Actor
    public void write() {
        QueueWriter writer = new QueueWriter(inbox, 0, new OpenClaim());
        var _ = writer.tryMoveTo(0, lane);
        for (int number = 0; number < NumberedFrames.PER_WRITER; number++) {
            long address;
            while ((address = writer.claim(NumberedFrames.bytes(number))) == Link.FULL) {
                Thread.onSpinWait();
            }
            NumberedFrames.fill(address, 0, number);
            writer.commit();
        }
        written = true;
    }

    @Actor
    public void read() {
        QueueReader reader = new QueueReader(lane, new int[] {0}, true, (_, _) -> {});
        for (boolean more = true; more; ) {
            more = !written;
            more |= reader.poll(frames) > 0;
        }
    }

    @Arbiter
    public void judge(ZZ_Result result) {
        arena.close();
        result.r1 = frames.anyWrong();
        result.r2 = frames.anyMissing(0);
    }
}
