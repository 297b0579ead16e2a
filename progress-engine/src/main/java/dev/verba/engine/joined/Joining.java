package dev.verba.engine.joined;

import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.os.HelperThread;
import dev.verba.engine.os.Uninterruptibly;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Sees a {@link Meeting} through on a thread of its own, so that the time limit and an interrupt hold whatever it waits for. */
public final class Joining {
    public static final Param<Integer> TIMEOUT = Param.integer(
            "mpi_join_timeout",
            300,
            1,
            86_400,
            "Seconds for which a rank with no launcher waits for the others. Raise it where they are slow to be scheduled.");

    /** Rank 0 says who is missing when the time is up, and that is worth waiting for. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private static final Duration NOTICE_TIME = Duration.ofSeconds(30);

    /** Only a look-up of a name cannot be cut short. */
    private static final Duration END_TIME = Duration.ofMillis(500);

    private static final long NAP_MILLIS = 50;

    private Joining() {}

    /**
     * Returns once all ranks have met.
     *
     * @param limit null for the parameter's
     * @param isCancelled asked on any thread until the job is over
     * @throws BootstrapException if they do not
     */
    public static JoinedJob join(
            Invitation place,
            Params params,
            Diagnostics diagnostics,
            @Nullable Duration limit,
            BooleanSupplier isCancelled) {
        Duration patience = limit != null ? limit : Duration.ofSeconds(params.get(TIMEOUT));
        Meeting meeting = new Meeting(place, params, patience, isCancelled);
        CompletableFuture<JoinedJob> outcome = new CompletableFuture<>();
        HelperThread thread = new HelperThread("verba-join", (_, e) -> outcome.completeExceptionally(e), () -> {
            try (meeting) {
                JoinedJob job = meeting.attend();
                if (!outcome.complete(job)) {
                    job.cancel();
                    job.close();
                }
            } catch (IOException | InterruptedException e) {
                outcome.completeExceptionally(meeting.failure(e.getMessage() + ".", e));
            }
        });
        meeting.prepare();
        thread.start();
        try {
            return await(outcome, meeting, diagnostics, isCancelled);
        } finally {
            thread.cancel();
            Uninterruptibly.join(thread, END_TIME);
        }
    }

    private static JoinedJob await(
            CompletableFuture<JoinedJob> outcome,
            Meeting meeting,
            Diagnostics diagnostics,
            BooleanSupplier isCancelled) {
        long noticeNanos = System.nanoTime() + NOTICE_TIME.toNanos();
        for (boolean noticed = false; !outcome.isDone(); ) {
            try {
                if (isCancelled.getAsBoolean()) {
                    outcome.completeExceptionally(meeting.failure("it was cancelled.", null));
                } else if (meeting.nanosLeft() < -GRACE.toNanos()) {
                    outcome.completeExceptionally(meeting.failure(meeting.timedOut(), null));
                } else if (!noticed && System.nanoTime() - noticeNanos > 0) {
                    noticed = true;
                    diagnostics.notice("is still waiting to join its job: " + meeting.state());
                }
                outcome.get(NAP_MILLIS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                outcome.completeExceptionally(meeting.failure("it was interrupted.", e));
            } catch (RuntimeException e) {
                outcome.completeExceptionally(e);
            } catch (TimeoutException | ExecutionException _) {
                // The loop looks again.
            }
        }
        if (!outcome.isCompletedExceptionally()) {
            return outcome.resultNow();
        }
        Throwable cause = outcome.exceptionNow();
        throw cause instanceof RuntimeException known ? known : meeting.failure(cause.getMessage(), cause);
    }
}
