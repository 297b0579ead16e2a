package dev.verba.engine.onesided;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.progress.ProgressThread;
import dev.verba.engine.transport.Link;
import java.util.Objects;

/** The parts of a rank that its windows use. */
public record Services(
        Messenger messenger,
        Progress progress,
        ProgressThread progressThread,
        Bootstrap bootstrap,
        Params params,
        Diagnostics diagnostics) {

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
