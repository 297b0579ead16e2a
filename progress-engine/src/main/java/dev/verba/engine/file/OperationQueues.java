package dev.verba.engine.file;

import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.progress.Signal;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A file's operations in flight. The collective ones run one at a time, in the order of their calls, so their messages
 * cannot be confused and one set of buffers serves them all. A few independent accesses run at once, which bounds theirs.
 */
final class OperationQueues {
    private static final int MAX_ACCESSES = 8;

    private final Messenger messenger;
    private final Gate joints = new Gate(1);
    private final Gate accesses = new Gate(MAX_ACCESSES);
    private int solos;
    private @Nullable Signal drained;

    /** The collective operation that is running, if any. */
    @Nullable
    JointOperation hasTurn;

    /** Lets so many operations in at a time, first come first served. */
    private final class Gate {
        private final ArrayDeque<Signal> waiting = new ArrayDeque<>();
        private int free;

        Gate(int places) {
            free = places;
        }

        void enter(FileOperation operation) {
            if (free > 0) {
                free--;
            } else {
                waiting.addLast(new Signal(messenger.progress()));
                operation.launch(waiting.getLast());
            }
        }

        void leave() {
            Signal next = waiting.pollFirst();
            if (next != null) {
                next.give();
            } else {
                free++;
            }
        }
    }

    OperationQueues(Messenger messenger) {
        this.messenger = messenger;
    }

    int pending() {
        return solos + joints.waiting.size();
    }

    /** Holds the operation's next step back until the earlier collective calls have ended. */
    void awaitTurn(JointOperation operation) {
        joints.enter(operation);
    }

    void jointEnded() {
        hasTurn = null;
        joints.leave();
    }

    /** Holds the operation's next step back until it may begin an independent access. */
    void awaitRoom(FileOperation operation) {
        accesses.enter(operation);
    }

    void accessEnded() {
        accesses.leave();
    }

    /** Holds the next step of the operation whose turn it is back until no independent one is running. */
    void awaitSolos(JointOperation operation) {
        if (solos > 0) {
            drained = new Signal(messenger.progress());
            operation.launch(drained);
        }
    }

    void soloBegan() {
        solos++;
    }

    void soloEnded() {
        Signal signal = drained;
        if (--solos == 0 && signal != null) {
            drained = null;
            signal.give();
        }
    }
}
