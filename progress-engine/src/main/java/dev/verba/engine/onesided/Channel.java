package dev.verba.engine.onesided;

import dev.verba.datatype.Plan;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import dev.verba.engine.group.Communicator;
import dev.verba.engine.p2p.Arrival;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.p2p.Send;
import dev.verba.engine.progress.Departures;

/** A window's messages. Each tag keeps its order between two ranks, which is all that pairs them with their requests. */
record Channel(Messenger messenger, Communicator members) {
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

    static final Plan LONGS = Type.of(Primitive.LONG).compile();
    static final Plan BYTES = Reach.bytes().compile();

    /** {@return a send with no data yet} */
    Send send(int rank, int tag, int stamp) {
        Send send = messenger.newSend();
        send.address(members.group().peer(rank), members.context(), members.rank(), tag, stamp, false);
        return send;
    }

    /** {@return a receive with no room yet} */
    Receive receive(int rank, int tag) {
        Receive receive = messenger.newReceive();
        // A rank that has reached Finalize still serves requests, but makes no more calls.
        boolean needsCall = tag == POST || tag == COMPLETE;
        receive.address(
                members.context(), rank, tag, needsCall ? members.group().peer(rank) : Departures.UNKNOWN);
        return receive;
    }

    /** {@return whether that target has said that it will never grant this rank its lock} */
    boolean isLockAbandoned(int rank, Departures departures) {
        Arrival notice = messenger.peek(members.context(), rank, DEADLOCK);
        return notice != null && departures.keepsLock(members.group().peer(notice.stamp()));
    }
}
