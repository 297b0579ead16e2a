package dev.verba.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.membership.BlockingCalls;
import dev.verba.engine.os.Uninterruptibly;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.IdlePolicy;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.progress.Signal;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.Network;
import dev.verba.engine.transport.TransportContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** One rank on a network that does what each test says, with a clock that only the test moves. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WaitingTest {
    private final ThreadJob job = new ThreadJob(2);
    private volatile ToIntFunction<FrameSink> onPoll = _ -> 0;
    private long now;

    private Engine newEngine() {
        Network network = new Network() {
            @Override
            public Link link(int peer) {
                return null;
            }

            @Override
            public int poll(FrameSink sink) {
                return onPoll.applyAsInt(sink);
            }

            @Override
            public void close() {}
        };
        IdlePolicy policy = new IdlePolicy() {
            @Override
            public void reset() {}

            @Override
            public void idle() {
                job.checkRunning();
                Uninterruptibly.parkNanos(100_000);
            }

            @Override
            public long nanoTime() {
                return now;
            }

            @Override
            public void testFoundNothing() {}
        };
        var context = new TransportContext(job.bootstrap(0), Params.of(Map.of()), new Diagnostics(0, _ -> {}));
        return new Engine(context, network, policy);
    }

    private static Thread startWaiting(Engine engine, Runnable wait) {
        Thread thread = Thread.ofPlatform().daemon().start(() -> {
            try (var _ = engine.lock().enter()) {
                wait.run();
            }
        });
        while (!isWaiting(engine, thread)) {
            Thread.onSpinWait();
        }
        return thread;
    }

    private static boolean isWaiting(Engine engine, Thread thread) {
        try (var _ = engine.lock().enter()) {
            return engine.progress().isWaiting(thread);
        }
    }

    @Test
    void aParkedThreadWakesForWhatHappensOutsideAndTakesItOnce() throws InterruptedException {
        Engine engine = newEngine();
        Signal signal = new Signal(engine.progress());
        AtomicBoolean offered = new AtomicBoolean();
        AtomicInteger taken = new AtomicInteger();
        Thread driver = startWaiting(engine, () -> engine.progress().await(signal));
        Thread parked = startWaiting(
                engine, () -> engine.progress().awaitExternal(() -> offered.get() && taken.incrementAndGet() > 0));
        assertFalse(isWaiting(engine, Thread.currentThread()));
        offered.set(true);
        parked.join();
        assertEquals(1, taken.get());
        assertFalse(isWaiting(engine, parked));
        assertTrue(isWaiting(engine, driver));
        try (var _ = engine.lock().enter()) {
            signal.give();
        }
        driver.join();
        assertFalse(isWaiting(engine, driver));
    }

    @Test
    void theOnlyThreadIsWaitingInAWaitAndNotInATest() {
        Engine engine = newEngine();
        Progress progress = engine.progress();
        List<Boolean> seen = new ArrayList<>();
        onPoll = _ -> {
            seen.add(progress.isWaiting(Thread.currentThread()));
            return 0;
        };
        try (var _ = engine.lock().enter()) {
            progress.await(() -> seen.size() == 1);
            assertFalse(progress.test(() -> false));
        }
        assertEquals(List.of(true, false), seen);
    }

    @Test
    void aStallIsReportedAgainAndAgainWhileOtherTrafficFlows() {
        Engine engine = newEngine();
        List<Long> reportedAt = new ArrayList<>();
        onPoll = _ -> {
            now += 100_000;
            return 1;
        };
        engine.progress().watchStalls((stalls, everyWait) -> {
            assertEquals(Thread.currentThread(), stalls.getFirst().thread());
            assertTrue(everyWait);
            reportedAt.add(now);
        });
        try (var _ = engine.lock().enter()) {
            engine.progress().await(() -> reportedAt.size() == 3);
        }
        assertTrue(reportedAt.getFirst() >= 250_000_000 && reportedAt.getLast() < 700_000_000, reportedAt::toString);
    }

    @Test
    void anErrorOnTheProgressThreadEndsTheJob() {
        Engine engine = newEngine();
        CompletableFuture<Throwable> end = new CompletableFuture<>();
        onPoll = _ -> {
            Thread.currentThread().setUncaughtExceptionHandler((_, thrown) -> end.complete(thrown));
            throw new InternalError("injected");
        };
        try (var _ = engine.lock().enter()) {
            engine.progressThread().acquire();
        }
        end.join();
        assertNamesTheError(assertThrows(JobAbortedError.class, job::checkRunning));
    }

    @Test
    void anErrorInABlockingCallEndsTheJob() {
        Engine engine = newEngine();
        try (var _ = engine.lock().enter()) {
            BlockingCalls calls = engine.otherJobs().blockingCalls();
            assertNamesTheError(assertThrows(
                    JobAbortedError.class,
                    () -> calls.run(() -> {
                        throw new InternalError("injected");
                    })));
        }
    }

    private static void assertNamesTheError(JobAbortedError end) {
        assertTrue(
                end.getMessage().matches("(?s).verba. rank 0: .*InternalError: injected\\s+at .*WaitingTest.*"),
                end.getMessage());
    }

    @Test
    @Tag("slow")
    void aLostLinkEndsTheJobLaterAndDoesNotHoldUpThePoll() {
        Engine engine = newEngine();
        onPoll = sink -> {
            onPoll = _ -> 0;
            sink.onLinkFailure(1, new LinkFailure(true, "cut"));
            return 1;
        };
        try (var _ = engine.lock().enter()) {
            assertTrue(engine.progress().poll());
            JobAbortedError end =
                    assertThrows(JobAbortedError.class, () -> engine.progress().await(() -> false));
            assertEquals("[verba] rank 0: cannot reach rank 1: cut", end.getMessage());
        }
    }
}
