package dev.verba.engine.progress;

/**
 * An operation whose work another thread does. Each poll asks whether that is over, so the thread never enters the engine,
 * and a rank with one thread of its own still takes no lock.
 */
public abstract class Offloaded extends Operation implements Poller {
    protected Offloaded(Progress progress) {
        super(progress);
    }

    /** Has the operation completed by the first poll that finds it {@linkplain #isOver over}. */
    protected final void watch() {
        progress.addPoller(this);
    }

    @Override
    public final boolean poll() {
        if (!isOver()) {
            return false;
        }
        progress.removePoller(this);
        complete();
        return true;
    }

    protected abstract boolean isOver();

    /** Returns once the other thread touches the rank's memory no more. */
    protected abstract void abandon();
}
