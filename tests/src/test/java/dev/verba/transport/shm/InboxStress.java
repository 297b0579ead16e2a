package dev.verba.transport.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.transport.Link;
import java.lang.foreign.Arena;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/** Two writers share an inbox. One pauses in some claims and abandons others; the other also reads. */
@JCStressTest
@Outcome(id = "false, false, true", expect = ACCEPTABLE, desc = "All whole and in order, though claims were passed")
@Outcome(id = "false, false, false", expect = ACCEPTABLE_INTERESTING, desc = "The same, with no claim passed")
@Outcome(expect = FORBIDDEN, desc = "A frame was wrong, or missing")
@State
public class InboxStress {
    private static final int MAX_PAUSE_SPINS = 2000;
    private static final int POLLS_TO_DRAIN = 2000;

    private final Arena arena = Arena.ofShared();
    private final long inbox = arena.allocate(Queue.BYTES, Queue.CELL_BYTES).address();
    private final NumberedFrames frames = new NumberedFrames();
    private volatile boolean written;
    private boolean passed;

    @Actor
    public void writeHaltingly() {
        QueueWriter writer = new QueueWriter(inbox, 0, new OpenClaim());
        for (int number = 0; number < NumberedFrames.PER_WRITER; number++) {
            if (number % 37 == 0) {
                NumberedFrames.fill(claim(writer, number + 3), 1, number + 3);
            }
            long address = claim(writer, number);
            if (number % 13 == 0) {
                pauseUntilPassed();
            }
            NumberedFrames.fill(address, 0, number);
            writer.commit();
        }
        written = true;
    }

    private long claim(QueueWriter writer, int number) {
        long address;
        while ((address = writer.claim(NumberedFrames.bytes(number))) == Link.FULL) {
            Thread.onSpinWait();
        }
        return address;
    }

    private void pauseUntilPassed() {
        long tail = NativeMemory.getLongAcquire(inbox + Queue.TAIL);
        for (int spins = 0; spins < MAX_PAUSE_SPINS && !hasPinBefore(tail); spins++) {
            Thread.onSpinWait();
        }
        passed |= hasPinBefore(tail);
    }

    private boolean hasPinBefore(long tail) {
        return Pins.hasCell(inbox, tail - 1) || Pins.hasCell(inbox, tail - 2);
    }

    @Actor
    public void writeAndRead() {
        QueueWriter writer = new QueueWriter(inbox, 1, new OpenClaim());
        InboxReader reader = new InboxReader(inbox, new int[] {0, 1}, true, (_, _) -> {});
        for (int number = 0, polls = 0, idle = 0; idle < POLLS_TO_DRAIN; ) {
            boolean finished = written && number == NumberedFrames.PER_WRITER;
            idle = reader.poll(frames) == 0 && finished ? idle + 1 : 0;
            if (number < NumberedFrames.PER_WRITER && ++polls % 8 == 0) {
                long address = writer.claim(NumberedFrames.bytes(number));
                if (address != Link.FULL) {
                    NumberedFrames.fill(address, 1, number++);
                    writer.commit();
                }
            }
        }
    }

    @Arbiter
    public void judge(ZZZ_Result result) {
        arena.close();
        result.r1 = frames.anyWrong();
        result.r2 = frames.anyMissing(0) || frames.anyMissing(1);
        result.r3 = passed;
    }
}
