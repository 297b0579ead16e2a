package dev.verba.tools.check;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells whether a rank's threads that are not in MPI calls could make one without being woken by another. */
final class OtherThreads {
    /** Where the JDK's own threads wait for work, with a time limit or in native code. */
    private static final Set<String> IDLE_FRAMES = Set.of(
            "java.util.concurrent.ForkJoinPool.awaitWork",
            "java.util.concurrent.SynchronousQueue.poll",
            "java.util.concurrent.LinkedBlockingQueue.poll",
            "jdk.internal.ref.CleanerImpl.run",
            "java.lang.VirtualThread.takeVirtualThreadListToUnblock");

    private static final Set<String> POOL_PACKAGES = Set.of("java.util.concurrent", "jdk.internal.misc");

    private final @Nullable ThreadGroup family;

    /** Takes the rank's threads if it shares its JVM with other ranks, and otherwise null. */
    OtherThreads(@Nullable ThreadGroup family) {
        this.family = family;
    }

    /**
     * {@return nothing if one could; else a number that changes when any of them runs}
     *
     * @param usesThreads false if the program has neither asked for threads nor used MPI in a second one; its daemon
     *     threads, such as a heartbeat, are then taken to make no calls
     */
    OptionalLong idleStamp(Set<Thread> inCalls, boolean usesThreads) {
        long[] ids = allThreads()
                .filter(thread -> !inCalls.contains(thread) && mayRunTheProgram(thread, usesThreads))
                .mapToLong(Thread::threadId)
                .toArray();
        long stamp = 0;
        if (ids.length > 0) {
            for (ThreadInfo thread : ManagementFactory.getThreadMXBean().getThreadInfo(ids, Integer.MAX_VALUE)) {
                if (thread == null || !isIdle(thread)) {
                    return OptionalLong.empty();
                }
                stamp += (thread.getThreadId() << Integer.SIZE) + thread.getWaitedCount() + thread.getBlockedCount();
            }
        }
        return OptionalLong.of(stamp);
    }

    /** Unlike taking all their stacks, it stops none of them. */
    private static Stream<Thread> allThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        for (int room = 64; ; room *= 2) {
            Thread[] threads = new Thread[room];
            int count = root.enumerate(threads);
            if (count < room) {
                return Arrays.stream(threads, 0, count);
            }
        }
    }

    /** The JDK's pools serve every rank of a JVM, and virtual threads show only through them. */
    private boolean mayRunTheProgram(Thread thread, boolean usesThreads) {
        ThreadGroup group = thread.getThreadGroup();
        String name = thread.getName();
        if (group == null || group.getParent() == null || name.startsWith("verba-") || name.equals("Common-Cleaner")) {
            return false;
        }
        boolean pooled = POOL_PACKAGES.contains(thread.getClass().getPackageName());
        return pooled || ((family == null || family.parentOf(group)) && (usesThreads || !thread.isDaemon()));
    }

    private static boolean isIdle(ThreadInfo thread) {
        Thread.State state = thread.getThreadState();
        StackTraceElement[] stack = thread.getStackTrace();
        if (state == Thread.State.WAITING
                || state == Thread.State.BLOCKED
                || thread.getThreadName().equals("DestroyJavaVM")) {
            return true;
        }
        // A frame of the program's own means that it is the program that polls a queue.
        return Arrays.stream(stack).allMatch(frame -> "java.base".equals(frame.getModuleName()))
                && Arrays.stream(stack)
                        .anyMatch(frame -> IDLE_FRAMES.contains(frame.getClassName() + "." + frame.getMethodName()));
    }
}
