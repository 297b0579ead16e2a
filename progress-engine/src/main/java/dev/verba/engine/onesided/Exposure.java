package dev.verba.engine.onesided;

import java.util.ArrayDeque;
import java.util.BitSet;

/** Who may touch this rank's part of a window. Its lock is granted in the order of asking. */
final class Exposure {
    static final int NOBODY = -1;

    private record Claim(int origin, boolean exclusive) {}

    boolean fenced;

    /** The group of the open post. */
    final BitSet posted = new BitSet();

    private final BitSet holders = new BitSet();
    private boolean heldExclusively;

    /** A holder that will never release it. */
    int abandonedBy = NOBODY;

    /** At most one for each rank. */
    private final ArrayDeque<Claim> waiting = new ArrayDeque<>();

    boolean admits(int origin, Permit permit) {
        return switch (permit) {
            case FENCE -> fenced;
            case POST -> posted.get(origin);
            case LOCK -> holders.get(origin);
            case UNCHECKED -> true;
        };
    }

    void claimLock(int origin, boolean exclusive) {
        waiting.addLast(new Claim(origin, exclusive));
    }

    void releaseLock(int origin) {
        holders.clear(origin);
        heldExclusively = false;
    }

    /** {@return a rank that can never have the lock, which leaves the queue, or {@link #NOBODY}} */
    int refuseNext() {
        Claim next = waiting.peekFirst();
        return next != null && abandonedBy != NOBODY && (heldExclusively || next.exclusive)
                ? waiting.removeFirst().origin
                : NOBODY;
    }

    /** {@return the rank that has just been given the lock, or {@link #NOBODY}} */
    int grantNext() {
        Claim next = waiting.peekFirst();
        if (next == null || heldExclusively || (next.exclusive && !holders.isEmpty())) {
            return NOBODY;
        }
        waiting.removeFirst();
        holders.set(next.origin);
        heldExclusively = next.exclusive;
        return next.origin;
    }
}
