package dev.verba.transport.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkLimits;
import java.lang.foreign.Arena;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Two ranks send and poll by turns, so their frames go now in reply cells and now in lanes. */
@JCStressTest
@Outcome(id = "false, false", expect = ACCEPTABLE, desc = "Every frame whole and in order")
@Outcome(expect = FORBIDDEN, desc = "A frame was wrong, or missing")
@State
public class ReplyCellsStress {
    private final Arena arena = Arena.ofShared();
    private final ShmSegment[] mailboxes = {mailbox(), mailbox()};
    private final NumberedFrames[] frames = {new NumberedFrames(), new NumberedFrames()};
    private final AtomicInteger writers = new AtomicInteger(2);

    private ShmSegment mailbox() {
        return new ShmSegment(
                arena.allocate(ShmSegment.bytes(2), Queue.CELL_BYTES).address(), 2);
    }

    @Actor
    public void first() {
        converse(0, 1);
    }

    @Actor
    public void second() {
        converse(1, 0);
    }

    private void converse(int rank, int peer) {
        ReplyCells cells = mailboxes[rank].replyCells(rank, mailboxes[peer], peer, peer);
        ShmLink link = new ShmLink(mailboxes[peer], rank, new OpenClaim(), new LinkLimits(1, 1, 1), null, cells, null);
        Lanes lanes = new Lanes(mailboxes[rank], new int[] {0, 1}, false, Map.of(peer, link));
        for (int number = 0; number < NumberedFrames.PER_WRITER; ) {
            long address = link.claim(NumberedFrames.bytes(number));
            if (address != Link.FULL) {
                NumberedFrames.fill(address, rank, number++);
                link.commit();
            }
            poll(lanes, frames[rank]);
        }
        writers.decrementAndGet();
        for (boolean more = true; more; ) {
            more = writers.get() > 0;
            more |= poll(lanes, frames[rank]) > 0;
        }
    }

    private static int poll(Lanes lanes, NumberedFrames sink) {
        int work = lanes.inbox.poll(sink);
        for (QueueReader lane : lanes.open) {
            work += lane.poll(sink);
        }
        return work;
    }

    @Arbiter
    public void judge(ZZ_Result result) {
        arena.close();
        result.r1 = frames[0].anyWrong() || frames[1].anyWrong();
        result.r2 = frames[0].anyMissing(1) || frames[1].anyMissing(0);
    }
}
