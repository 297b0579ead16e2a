package dev.verba.engine.onesided;

import dev.verba.datatype.Cursor;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.Link;
import org.jspecify.annotations.Nullable;

/** Registers this rank's part of a window, exactly, when the first origin with a card asks for it. */
final class RkeyService {
    private final Messenger messenger;

    /** Empty in a dynamic window, where a key could outlive its block. */
    private final Cursor memory;

    private boolean tried;
    private long key;
    private @Nullable Registration registration;

    RkeyService(Messenger messenger, Cursor memory) {
        this.messenger = messenger;
        this.memory = memory;
    }

    void answer(int peer, long[] answer) {
        answer[0] = offer(peer).ordinal();
        answer[1] = key;
        answer[2] = registration == null ? 0 : memory.rawAddress();
    }

    private Target.Offer offer(int peer) {
        Link link = messenger.link(peer);
        if (link == null) {
            return Target.Offer.UNKNOWN;
        }
        DirectAccess direct = link.directAccess();
        if (direct == null || memory.rawAddress() == 0 || !memory.isAlive()) {
            return Target.Offer.NONE;
        }
        if (!tried) {
            tried = true;
            registration = messenger.loans().expose(memory, direct);
            key = registration == null ? 0 : registration.key();
        }
        return registration == null ? Target.Offer.NONE : Target.Offer.KEY;
    }

    boolean isOffered() {
        return registration != null;
    }

    /** No key is offered afterwards. */
    void close() {
        tried = true;
        if (registration != null) {
            registration.release();
            registration = null;
        }
    }
}
