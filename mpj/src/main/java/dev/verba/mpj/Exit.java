package dev.verba.mpj;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import mpi.Internals;

/** Takes the rank out of its job as the process exits, whether or not the program has called {@code Finalize}. */
final class Exit {
    /**
     * How long {@code System.exit} before {@code Finalize} waits for the other ranks to end too. After that the process exits
     * alone, and the launcher ends the job with its status. It is over before a rank that waits for this one would object.
     */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private Exit() {}

    static void leaveJob() {
        // Nothing else tells a shutdown hook why it runs.
        Collection<StackTraceElement[]> stacks = Thread.getAllStackTraces().values();
        if (hasFrame(stacks, "java.lang.Terminator", "handle")) {
            Internals.abandon();
        } else if (!Job.isRunning() || hasFrame(stacks, "java.lang.Shutdown", "shutdown")) {
            Job.leave();
        } else if (!endsInTime(Thread.ofPlatform().name("verba-leave").daemon().start(Job::leave))) {
            Internals.abandon();
        }
    }

    private static boolean endsInTime(Thread thread) {
        try {
            return thread.join(PATIENCE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static boolean hasFrame(Collection<StackTraceElement[]> stacks, String className, String method) {
        return stacks.stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().startsWith(className)
                        && frame.getMethodName().equals(method));
    }
}
