package dev.verba.transport.shm;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;

/**
 * The lanes of this rank's mailbox, which pass from idle senders to busy ones.
 *
 * <pre>
 * busy sender ── WANTED ──► receiver ── RECALLED ──► idle sender
 *                           receiver ◄──── left ──── idle sender
 * </pre>
 *
 * A sender writes to its lane with plain stores, so only it can give the lane up, when it next polls. It does so only if all
 * that it wrote there has been read, and a lane is read only from its next sender's notice on. So frames keep their order.
 */
final class Lanes implements LaneNotices {
    /** A lane is idle if nothing comes in it while the inbox takes this many cells. */
    static final int IDLE_CELLS = 1024;

    private static final int NOBODY = -1;

    /** The lanes that have a sender. */
    QueueReader[] open = {};

    final InboxReader inbox;

    private final ShmSegment mailbox;
    private final Map<Integer, ShmLink> links;
    private final Lane[] all = new Lane[ShmSegment.MAX_LANES];
    private int inboxCellsAtLook;

    private static final class Lane {
        final QueueReader reader;
        int sender = NOBODY;
        long headAtLook;

        /** A sender that does not poll must not have its inbox filled with recalls. */
        boolean recalled;

        Lane(QueueReader reader) {
            this.reader = reader;
        }
    }

    /** The links, by peer, may come later. */
    Lanes(ShmSegment mailbox, int[] hostRanks, boolean wipes, Map<Integer, ShmLink> links) {
        this.mailbox = mailbox;
        this.links = links;
        for (int i = 0; i < all.length; i++) {
            all[i] = new Lane(new QueueReader(mailbox.lane(i), hostRanks, wipes, this));
        }
        inbox = new InboxReader(mailbox.inbox(), hostRanks, wipes, this);
    }

    @Override
    public void onNotice(int peer, int notice) {
        switch (notice) {
            case WANTED -> recallIdle();
            case RECALLED -> link(peer).leaveIdleLane();
            default -> {
                if (notice >= LaneNotices.entered(ShmSegment.MAX_LANES - 1)) {
                    admit(peer, all[LaneNotices.entered(notice)]);
                } else {
                    free(LaneNotices.left(notice));
                }
            }
        }
    }

    private void admit(int peer, Lane lane) {
        lane.sender = peer;
        lane.reader.replies = link(peer).replies;
        lane.headAtLook = lane.reader.head() - 1;
        open = Arrays.copyOf(open, open.length + 1);
        open[open.length - 1] = lane.reader;
    }

    private void recallIdle() {
        int inboxCells = Queue.cells(inbox.head());
        if (Integer.compareUnsigned(inboxCells - inboxCellsAtLook, IDLE_CELLS) < 0) {
            return;
        }
        inboxCellsAtLook = inboxCells;
        for (Lane lane : all) {
            if (lane.reader.head() != lane.headAtLook) {
                lane.headAtLook = lane.reader.head();
                lane.recalled = false;
            } else if (lane.sender != NOBODY && !lane.recalled) {
                lane.reader.publishHead();
                lane.recalled = link(lane.sender).tryRecallLane();
            }
        }
    }

    /** The next sender starts at the published head. */
    private void free(int index) {
        Lane lane = all[index];
        lane.sender = NOBODY;
        lane.reader.publishHead();
        open = Arrays.stream(open).filter(each -> !each.equals(lane.reader)).toArray(QueueReader[]::new);
        mailbox.freeLane(index);
    }

    private ShmLink link(int peer) {
        return Objects.requireNonNull(links.get(peer));
    }
}
