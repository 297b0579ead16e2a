package dev.verba.engine.file;

import dev.verba.engine.message.Messenger;
import dev.verba.engine.message.Operation;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A file's operations in flight. The collective ones run one at a time, in the order of their calls, so their messages
 * cannot be confused and one set of buffers serves them all.
 */
final class Traffic {
    /** A part that completes when it is told to. */
    private static final class Gate extends Operation {
        Gate(Messenger messenger) {
            super(messenger);
        }

        @Override
        public void start() {}

        void open() {
            complete();
        }
    }

    private final Messenger messenger;
    private final ArrayDeque<Gate> queue = new ArrayDeque<>();
    private boolean jointRunning;
    private int solos;
    private @Nullable Gate drained;

    Traffic(Messenger messenger) {
        this.messenger = messenger;
    }

    int pending() {
        return solos + queue.size();
    }

    /** Holds the operation's next step back until the earlier collective calls have ended. */
    void awaitTurn(JointOperation operation) {
        if (jointRunning) {
            queue.addLast(new Gate(messenger));
            operation.launch(queue.getLast());
        }
        jointRunning = true;
    }

    void jointEnded() {
        Gate next = queue.pollFirst();
        jointRunning = next != null;
        if (next != null) {
            next.open();
        }
    }

    /** Holds the next step of the operation whose turn it is back until no independent one is running. */
    void awaitSolos(JointOperation operation) {
        if (solos > 0) {
            drained = new Gate(messenger);
            operation.launch(drained);
        }
    }

    void soloBegan() {
        solos++;
    }

    void soloEnded() {
        Gate gate = drained;
        if (--solos == 0 && gate != null) {
            drained = null;
            gate.open();
        }
    }
}
