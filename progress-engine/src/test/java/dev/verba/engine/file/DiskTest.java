package dev.verba.engine.file;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.file.Disk.Manner;
import dev.verba.engine.params.Params;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DiskTest {
    private final Engine engine = Engine.join(
            new ThreadJob(1).bootstrap(0), Params.of(Map.of("btl", "self")), new Diagnostics(0, System.err::println));
    private final Disk disk = new Disk(engine.services());

    @AfterEach
    void release() {
        disk.close();
        engine.abandon();
    }

    private Disk.Job start(Manner manner, Runnable work) {
        Disk.Job job = disk.new Job(Disk.lockless(work), manner);
        job.start();
        return job;
    }

    private boolean finish(Disk.Job job) {
        try (var _ = engine.lock().enter()) {
            engine.progress().await(job);
            return job.finish();
        }
    }

    @Test
    void aLongCallLeavesTheEngineFreeAndItsLockUnshared() {
        Semaphore stored = new Semaphore(0);
        Disk.Job sync = start(Manner.LONG, stored::acquireUninterruptibly);
        Disk.Job later = start(Manner.BRIEF, () -> {});
        assertFalse(engine.progress().poll() || sync.isMet() || later.isMet());
        stored.release();
        assertTrue(finish(sync) && finish(later));
        assertTrue(start(Manner.BRIEF, () -> {}).isMet());
        assertFalse(engine.lock().isShared());
    }

    @Test
    void anErrorOnTheThreadReachesTheCallerAndTheNextTaskRuns() {
        Error error = new OutOfMemoryError("on purpose");
        Disk.Job job = start(Manner.LONG, () -> {
            throw error;
        });
        Mistake failure = assertThrows(Mistake.class, () -> finish(job));
        assertEquals(ErrorClass.NO_MEM, failure.errorClass);
        assertSame(error, failure.getCause());
        assertTrue(finish(start(Manner.LONG, () -> {})));
    }

    @Test
    void theRanksMemoryOutlastsARunningTask() {
        Semaphore begun = new Semaphore(0);
        AtomicBoolean ended = new AtomicBoolean();
        start(Manner.LONG, () -> {
            begun.release();
            LockSupport.parkNanos(50_000_000);
            ended.set(true);
        });
        begun.acquireUninterruptibly();
        engine.abandon();
        assertTrue(ended.get());
    }
}
