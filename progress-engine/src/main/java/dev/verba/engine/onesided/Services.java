package dev.verba.engine.onesided;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.message.BackoffIdlePolicy;
import dev.verba.engine.message.Condition;
import dev.verba.engine.message.EngineLock;
import dev.verba.engine.message.IdlePolicy;
import dev.verba.engine.message.Messenger;
import dev.verba.engine.message.Progress;
import dev.verba.engine.message.ProgressThread;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.Link;
import java.util.Objects;

/** The parts of a rank that its windows use. */
public record Services(
        Messenger messenger,
        Progress progress,
        EngineLock lock,
        ProgressThread progressThread,
        Bootstrap bootstrap,
        Params params,
        Diagnostics diagnostics) {

    /**
     * Waits for something that no message announces, such as a word of shared memory. {@link Progress#await} may park
     * the thread until the next message.
     */
    void pollUntil(Condition condition) {
        if (progress.test(condition)) {
            return;
        }
        IdlePolicy idlePolicy = new BackoffIdlePolicy(false, System::nanoTime);
        do {
            lock.close();
            try {
                idlePolicy.idle();
            } finally {
                lock.enter();
            }
        } while (!progress.test(condition));
    }

    /** Does the work that is ready. A program may loop on a call that never has to wait, and must not starve its peers. */
    void poll() {
        progress.test(() -> false);
    }

    Link awaitLink(int peer) {
        Link link = messenger.link(peer);
        if (link == null) {
            progress.await(() -> messenger.link(peer) != null);
            link = Objects.requireNonNull(messenger.link(peer));
        }
        return link;
    }

    Slab takeScratch(int bytes) {
        return Objects.requireNonNull(messenger.scratch().tryTake(bytes));
    }
}
