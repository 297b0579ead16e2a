package dev.verba.engine;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.message.Trouble;
import dev.verba.engine.transport.LinkFailure;
import java.time.Duration;

/** Ends the job when a link is lost or the ranks are out of step. */
final class JobTrouble implements Trouble {
    /** If the peer has died, the launcher ends this rank within that time, and knows the peer's exit status. */
    private static final Duration LAUNCHER_GRACE = Duration.ofSeconds(3);

    /** MPI_ERR_OTHER, since a job's status is its error class. */
    private static final int STATUS = 16;

    private final Bootstrap bootstrap;
    private boolean leaving;

    JobTrouble(Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
    }

    /** From now on a peer may be past the last fence, and closing its links. */
    void expectPeersToLeave() {
        leaving = true;
    }

    @Override
    public void linkFailed(int peer, LinkFailure failure) {
        if (failure.peerMayBeDead()) {
            if (leaving) {
                return;
            }
            try {
                Thread.sleep(LAUNCHER_GRACE);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        abort("cannot reach rank " + peer + ": " + failure.reason());
    }

    @Override
    public void outOfStep(String text) {
        abort("out of step with the other ranks: " + text);
    }

    private void abort(String text) {
        bootstrap.abort(STATUS, "[verba] rank " + bootstrap.rank() + ": " + text);
    }
}
