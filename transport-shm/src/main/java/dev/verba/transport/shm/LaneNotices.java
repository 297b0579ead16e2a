package dev.verba.transport.shm;

/** Hears the cells that hold no frame but a word about lanes, which stands in place of the frame's length. */
interface LaneNotices {
    /** From a busy sender that has found every lane taken. */
    int WANTED = ~ShmSegment.MAX_LANES;

    /** From a receiver, to the sender that has an idle lane in its mailbox. */
    int RECALLED = WANTED - 1;

    /** {@return the notice that a sender goes on in this lane} It is its own inverse. */
    static int entered(int lane) {
        return ~lane;
    }

    /** {@return the notice that is a sender's last cell in this lane} It is its own inverse. */
    static int left(int lane) {
        return RECALLED - 1 - lane;
    }

    void onNotice(int peer, int notice);
}
