package dev.verba.engine.onesided;

import dev.verba.engine.comm.Channel;
import dev.verba.engine.p2p.Arrival;
import dev.verba.engine.progress.Departures;

/** The tags and stamps of a window's messages. Each tag keeps its order between two ranks, which is all that pairs them with their requests. */
final class WindowProtocol {
    static final int REQUEST = 0;
    /** The type and the long operands of a request. */
    static final int SEQUEL = 1;

    static final int REPLY = 2;
    /** Apart from the replies, since it may be long in coming. */
    static final int GRANT = 3;

    static final int POST = 4;
    static final int COMPLETE = 5;

    /** Says that a grant will never come, and has the lock's holder as its stamp. It is only ever probed for. */
    static final int DEADLOCK = 6;

    /** Set in a reply's stamp, above its {@link Refusal}, when the target has an earlier refusal to report. */
    static final int EARLIER_REFUSAL = 1 << 8;

    /** The numbers in the reply to a flush (refusal, offset, bytes) or to a request for the key (offer, key, address). */
    static final int ANSWER_LONGS = 3;

    private WindowProtocol() {}

    /** {@return whether that target has said that it will never grant this rank its lock} */
    static boolean isLockAbandoned(Channel channel, int rank, Departures departures) {
        Arrival notice = channel.peek(rank, DEADLOCK);
        return notice != null && departures.keepsLock(channel.members().group().peer(notice.stamp()));
    }
}
