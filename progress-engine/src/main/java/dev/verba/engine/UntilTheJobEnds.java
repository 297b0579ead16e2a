package dev.verba.engine;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.progress.IdlePolicy;

/** For a rank whose process outlives its job: throws a waiting thread out of its call once the job has ended. */
public final class UntilTheJobEnds implements IdlePolicy {
    private final Bootstrap job;
    private final IdlePolicy backoff;

    public UntilTheJobEnds(Bootstrap job, IdlePolicy backoff) {
        this.job = job;
        this.backoff = backoff;
    }

    @Override
    public void reset() {
        check();
        backoff.reset();
    }

    @Override
    public void idle() {
        check();
        backoff.idle();
    }

    @Override
    public int briefPolls() {
        check();
        return backoff.briefPolls();
    }

    @Override
    public void testFoundNothing() {
        check();
        backoff.testFoundNothing();
    }

    @Override
    public void interrupted() {
        job.interrupted();
    }

    private void check() {
        if (Thread.currentThread().isInterrupted()) {
            job.interrupted();
        }
        job.checkRunning();
    }
}
