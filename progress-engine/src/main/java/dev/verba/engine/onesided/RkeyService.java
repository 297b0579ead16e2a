package dev.verba.engine.onesided;

import static java.util.Objects.requireNonNull;

import dev.verba.datatype.Cursor;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.p2p.Loans;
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
    private @Nullable Registration registration;

    RkeyService(Messenger messenger, Cursor memory) {
        this.messenger = messenger;
        this.memory = memory;
    }

    void answer(int peer, long[] answer) {
        Target.Offer offer = offer(peer);
        answer[0] = offer.ordinal();
        answer[1] = offer == Target.Offer.KEY ? keyFor(peer) : 0;
        answer[2] = registration == null ? 0 : memory.rawAddress();
    }

    private long keyFor(int peer) {
        DirectAccess direct =
                requireNonNull(requireNonNull(messenger.link(peer)).directAccess());
        return direct.keyOf(Loans.ofTransport(requireNonNull(registration)));
    }

    private Target.Offer offer(int peer) {
        Link link = messenger.link(peer);
        if (link == null) {
            return Target.Offer.UNKNOWN;
        }
        DirectAccess direct = link.directAccess();
        if (direct == null || !direct.isOneSided() || memory.rawAddress() == 0 || !memory.isAlive()) {
            return Target.Offer.NONE;
        }
        if (!tried) {
            tried = true;
            registration = messenger.loans().expose(memory, direct);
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
