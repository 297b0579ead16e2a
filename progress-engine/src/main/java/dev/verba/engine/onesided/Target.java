package dev.verba.engine.onesided;

import dev.verba.engine.error.Mistake;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Progress;
import org.jspecify.annotations.Nullable;

/** What an origin keeps for one rank of a window, from first contact. Its accesses under way are listed oldest first. */
final class Target {
    enum Lock {
        NONE,
        SHARED,
        EXCLUSIVE,
        UNCHECKED
    }

    /** What a target says to a request for its key. */
    enum Offer {
        /** Also the answer while its own end of the link is still being made. */
        UNKNOWN,
        NONE,
        KEY
    }

    final int rank;
    final int peer;

    Lock lock = Lock.NONE;
    boolean granted;

    /** Takes the target's post. Null unless it is in the group of an open start. */
    @Nullable
    Receive post;

    /** Whether it has been sent requests that no reply will vouch for. */
    boolean unconfirmed;

    /** Requests that move data, since the last flush and between the two before. */
    int requestsSinceFlush;

    private int requestsInLastFlush;

    /** Whether the card has written to it since the last flush. */
    boolean writtenDirectly;

    /** Whether it has said that it has a refusal to report. */
    boolean hasRefusal;

    /** The first error that no call has thrown yet. */
    @Nullable
    Mistake error;

    Offer offer = Offer.UNKNOWN;
    long key;
    long address;

    private long issued;
    private @Nullable Access oldest;
    private @Nullable Access newest;

    Target(int rank, int peer) {
        this.rank = rank;
        this.peer = peer;
    }

    /** {@return whether a flush will probably follow the next request, which should then ask for the flush's answer} */
    boolean expectsFlush() {
        return requestsSinceFlush + 1 == requestsInLastFlush;
    }

    void noteFlush() {
        if (requestsSinceFlush != 0) {
            requestsInLastFlush = requestsSinceFlush;
            requestsSinceFlush = 0;
        }
    }

    /** The program waits for its buffers alone, which an answer would delay. */
    void noteLocalFlush() {
        requestsInLastFlush = 0;
    }

    void add(Access access) {
        access.serial = ++issued;
        access.older = newest;
        if (newest == null) {
            oldest = access;
        } else {
            newest.newer = access;
        }
        newest = access;
    }

    void remove(Access access) {
        if (access.older == null) {
            oldest = access.newer;
        } else {
            access.older.newer = access.newer;
        }
        if (access.newer == null) {
            newest = access.older;
        } else {
            access.newer.older = access.older;
        }
        access.older = null;
        access.newer = null;
    }

    /** Waits for the accesses issued so far, and not for those that other threads add meanwhile. */
    void awaitIssued(Progress progress) {
        if (oldest != null) {
            progress.await(issuedSoFar());
        }
    }

    Condition issuedSoFar() {
        long last = issued;
        return () -> oldest == null || oldest.serial > last;
    }

    boolean hasAccesses() {
        return oldest != null;
    }

    void note(Mistake found) {
        if (error == null) {
            error = found;
        }
    }
}
