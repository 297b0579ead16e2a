package dev.verba.engine.progress;

import dev.verba.datatype.Cursor;
import org.jspecify.annotations.Nullable;

/** An operation made of rounds of other operations. A round begins when all of the last one has completed. */
public abstract class Composite extends Operation {
    private int unfinishedParts;
    private boolean running;

    protected Composite(Progress progress) {
        super(progress);
    }

    /**
     * Starts the next round's parts, with {@link #launch} or after {@link #adopt}.
     *
     * @return false if there are no more rounds
     */
    protected abstract boolean startRound();

    /** Sees each part as it completes. It must not start anything. */
    protected abstract void collect(Operation part);

    /** Hears of each failure of a part, before that is collected. It must not start anything. */
    protected void partFailed(Failure failure) {}

    protected final void adopt(Operation part) {
        part.parent = this;
        part.attended = attended;
        unfinishedParts++;
    }

    /** Adopts a part and starts it. Only for use within {@link #startRound}. */
    public final void launch(Operation part) {
        adopt(part);
        part.start();
    }

    /** Adopts a part that has been started already. Null stands for one that has completed well. */
    protected final void adoptStarted(@Nullable Operation part) {
        if (part != null) {
            unfinishedParts++;
            if (part.isMet()) {
                partCompleted(part);
            } else {
                part.parent = this;
            }
        }
    }

    /**
     * Asks whether this round may move the cursor's bytes. If not, the round must end, and the next begins when it may.
     *
     * @return true if it may not
     */
    protected final boolean mustWaitFor(Cursor data) {
        if (progress.confinement().allows(data)) {
            return false;
        }

        unfinishedParts++;
        progress.confinement().putOff(data, this::partEnded);
        return true;
    }

    /** Runs rounds until one has to wait. */
    protected final void run() {
        running = true;
        boolean more = true;
        while (more && unfinishedParts == 0) {
            more = startRound();
        }
        running = false;
        if (!more) {
            complete();
        }
    }

    @Override
    public boolean isHopeless(Departures departures) {
        return departures.hasHopelessPart(this);
    }

    final void partCompleted(Operation part) {
        Failure failure = part.failure();
        if (failure != null) {
            fail(failure);
            partFailed(failure);
        }
        collect(part);
        partEnded();
    }

    private void partEnded() {
        // Parts complete deep inside a poll, so the next round is left until that has returned.
        if (--unfinishedParts == 0 && !running) {
            progress.resumeLater(this);
        }
    }
}
