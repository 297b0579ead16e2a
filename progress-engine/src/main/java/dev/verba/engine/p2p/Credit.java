package dev.verba.engine.p2p;

/**
 * The flow control of one link, both ways. Eager messages spend bytes, which come back once they have been received.
 * Announcements need a ticket: each link has some that return with the answer, and asks its receiver for more.
 */
final class Credit {
    /** What keeping a message costs its receiver beyond the payload, so that empty messages are bounded too. */
    static final int ARRIVAL_BYTES = 256;

    /** The tickets of a new link, and those of each grant. */
    static final int TICKETS = 256;

    /** However large the job, a link has room for so many of its longest eager messages. */
    private static final int LEAST_MESSAGES = 2;

    private final long shareBytes;
    private int eagerBytes;
    private long availableBytes;
    private long owedBytes;
    private long returnBytes;
    private int unanswered;
    private int grantedTickets;

    /** Whether a grant has been asked for, and has not come. */
    boolean asking;

    long askedAtFrame;

    /** A share of 0 allows no eager messages at all. */
    Credit(long shareBytes) {
        this.shareBytes = shareBytes;
        returnBytes = Math.max(1, shareBytes / 4);
    }

    void open(int linkEagerBytes) {
        eagerBytes = linkEagerBytes;
        long roomBytes =
                shareBytes == 0 ? 0 : Math.max(shareBytes, LEAST_MESSAGES * ((long) eagerBytes + ARRIVAL_BYTES));
        availableBytes += roomBytes;
        returnBytes = Math.max(1, roomBytes / 4);
    }

    boolean allowsEager(long payloadBytes) {
        return payloadBytes <= eagerBytes && payloadBytes + ARRIVAL_BYTES <= availableBytes;
    }

    /** {@return whether credit that is on its way back could let the message go eagerly} */
    boolean isShortOf(long payloadBytes) {
        return payloadBytes <= eagerBytes && payloadBytes + ARRIVAL_BYTES > availableBytes && shareBytes > 0;
    }

    void spend(long payloadBytes) {
        availableBytes -= payloadBytes + ARRIVAL_BYTES;
    }

    void regain(int bytes) {
        availableBytes += bytes;
    }

    void owe(long payloadBytes) {
        owedBytes += payloadBytes + ARRIVAL_BYTES;
    }

    /** {@return whether so much is owed that it should not wait for a frame that goes that way anyhow} */
    boolean isDue() {
        return owedBytes >= returnBytes;
    }

    /** {@return the bytes to give back with a frame} */
    int repay() {
        int bytes = (int) Math.min(owedBytes, Frame.MAX_CREDIT);
        owedBytes -= bytes;
        return bytes;
    }

    boolean hasTicket() {
        return unanswered < TICKETS || grantedTickets > 0;
    }

    boolean awaitsAnswer() {
        return unanswered > 0;
    }

    void announced() {
        if (unanswered++ >= TICKETS) {
            grantedTickets--;
        }
    }

    void answered() {
        unanswered--;
    }

    void granted() {
        asking = false;
        grantedTickets = TICKETS;
    }
}
