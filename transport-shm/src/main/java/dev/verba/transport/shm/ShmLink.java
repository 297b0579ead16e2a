package dev.verba.transport.shm;

import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkLimits;
import org.jspecify.annotations.Nullable;

/** Writes into one peer's mailbox. A link that proves busy gets one of its {@link Lanes}, if any is free or idle. */
final class ShmLink implements Link {
    private static final int FRAMES_TO_EARN_A_LANE = 32;

    private final ShmSegment mailbox;
    private final QueueWriter writer;
    private final LinkLimits limits;
    private final @Nullable DirectAccess singleCopy;
    private final @Nullable WipeTrial trial;
    final @Nullable ReplyCells replies;

    /** Counts down to asking for a lane, and is 0 while there is no need. */
    private int framesUntilLane = FRAMES_TO_EARN_A_LANE;

    private int lane = ShmSegment.NO_LANE;

    private int claimedBytes;
    private boolean claimedReply;
    private long claimedAtNanos;

    /** Whether a reply cell may be unread though the lane is empty. */
    private boolean repliedLast;

    ShmLink(
            ShmSegment mailbox,
            int ownHostIndex,
            OpenClaim open,
            LinkLimits limits,
            @Nullable DirectAccess singleCopy,
            @Nullable ReplyCells replies,
            @Nullable WipeTrial trial) {
        this.trial = trial;
        this.replies = replies;
        this.mailbox = mailbox;
        this.writer = new QueueWriter(mailbox.inbox(), ownHostIndex, open);
        this.limits = limits;
        this.singleCopy = singleCopy;
    }

    @Override
    public String transportName() {
        return ShmProvider.NAME;
    }

    @Override
    public boolean sharesMemory() {
        return true;
    }

    @Override
    public LinkLimits limits() {
        return limits;
    }

    @Override
    public long claim(int bytes) {
        if (bytes < 1 || bytes > Queue.MAX_FRAME_BYTES) {
            throw new IllegalArgumentException("a frame cannot have " + bytes + " bytes");
        }
        claimedBytes = bytes;
        claimedReply = replies != null && writer.isInLane() && replies.hasRoomFor(bytes);
        if (claimedReply && replies != null) {
            return replies.frame();
        }
        if (bytes >= WipeTrial.MIN_FRAME_BYTES && trial != null) {
            claimedAtNanos = System.nanoTime();
        }
        return writer.claim(bytes);
    }

    @Override
    public void commit() {
        repliedLast = claimedReply;
        if (claimedReply && replies != null) {
            replies.commit(claimedBytes, writer.cellsWritten());
            return;
        }
        writer.commit();
        if (claimedBytes >= WipeTrial.MIN_FRAME_BYTES && trial != null && writer.isInLane()) {
            writer.wantWiping(trial.filled(claimedBytes, System.nanoTime() - claimedAtNanos));
        }
        if (framesUntilLane > 0 && --framesUntilLane == 0) {
            seekLane();
        }
    }

    private void seekLane() {
        if (lane == ShmSegment.NO_LANE) {
            lane = mailbox.takeLane();
        }
        if (lane != ShmSegment.NO_LANE) {
            framesUntilLane = writer.tryMoveTo(lane, mailbox.lane(lane)) ? 0 : 1;
        } else if (mailbox.hasLanes()) {
            framesUntilLane = writer.tryNotify(LaneNotices.WANTED) ? Lanes.IDLE_CELLS : 1;
        }
    }

    /** Asks the peer to leave its lane in this rank's mailbox. Returns false if there is no room to ask now. */
    boolean tryRecallLane() {
        return writer.tryNotify(LaneNotices.RECALLED);
    }

    void leaveIdleLane() {
        if (repliedLast) {
            // Once this cell has been read, so has every reply. The peer then asks again.
            repliedLast = !writer.tryNotify(Queue.NO_FRAME);
        } else if (writer.tryLeave(lane)) {
            lane = ShmSegment.NO_LANE;
            framesUntilLane = FRAMES_TO_EARN_A_LANE;
        }
    }

    @Override
    public @Nullable DirectAccess directAccess() {
        return singleCopy;
    }
}
