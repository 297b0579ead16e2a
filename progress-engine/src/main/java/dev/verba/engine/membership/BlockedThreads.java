package dev.verba.engine.membership;

import dev.verba.engine.progress.EngineLock;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells whether none of a rank's threads can run until another wakes it. In doubt it says that one can. */
public final class BlockedThreads {
    /** Where the JDK's own threads wait for work, with a time limit or in native code. */
    private static final Set<String> IDLE_METHODS = Set.of(
            "java.util.concurrent.ForkJoinPool.awaitWork",
            "java.util.concurrent.SynchronousQueue.poll",
            "java.util.concurrent.LinkedBlockingQueue.poll",
            "jdk.internal.ref.CleanerImpl.run",
            "java.lang.VirtualThread.takeVirtualThreadListToUnblock");

    /** A thread on its way into the engine, and the carrier of a running virtual thread, only look blocked. */
    private static final Set<String> BUSY_CLASSES = Set.of(EngineLock.class.getName(), "jdk.internal.vm.Continuation");

    private static final Set<String> POOL_PACKAGES = Set.of("java.util.concurrent", "jdk.internal.misc");

    private static final Set<String> JVM_THREADS = Set.of("DestroyJavaVM", "Common-Cleaner");

    private BlockedThreads() {}

    /**
     * {@return nothing if one can run; else a number that changes when any has}
     *
     * @param family the rank's threads if it shares its JVM with other ranks, and otherwise null
     * @param known those that need no look
     */
    static OptionalLong stamp(@Nullable ThreadGroup family, Set<Thread> known) {
        return stamp(family, known::contains, family != null);
    }

    /**
     * The same for a caller that looks at all ranks, so that it would see another rank of the JVM wake a thread.
     *
     * @param daemonsToo false if the program's daemon threads need no look either
     */
    public static OptionalLong stampAmongBlockedRanks(
            @Nullable ThreadGroup family, Set<Thread> known, boolean daemonsToo) {
        return stamp(
                family,
                thread -> known.contains(thread) || (!daemonsToo && thread.isDaemon() && !isPooled(thread)),
                false);
    }

    private static OptionalLong stamp(@Nullable ThreadGroup family, Predicate<Thread> needsNoLook, boolean sharedJvm) {
        long stamp = 0;
        for (Thread thread : allThreads()) {
            if (!needsNoLook.test(thread) && mayRunTheProgram(thread, family)) {
                ThreadInfo info =
                        ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId(), Integer.MAX_VALUE);
                if (info == null || !isBlocked(info, sharedJvm)) {
                    return OptionalLong.empty();
                }
                stamp += (info.getThreadId() << Integer.SIZE) + info.getWaitedCount() + info.getBlockedCount();
            }
        }
        return OptionalLong.of(stamp);
    }

    /** Unlike taking all their stacks, it stops none of them. */
    private static List<Thread> allThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        for (int room = 64; ; room *= 2) {
            Thread[] threads = new Thread[room];
            int count = root.enumerate(threads);
            if (count < room) {
                return Arrays.asList(threads).subList(0, count);
            }
        }
    }

    /** The JDK's pools serve every rank of a JVM, and virtual threads show only through them. */
    private static boolean mayRunTheProgram(Thread thread, @Nullable ThreadGroup family) {
        ThreadGroup group = thread.getThreadGroup();
        String name = thread.getName();
        if (group == null || group.getParent() == null || name.startsWith("verba-") || JVM_THREADS.contains(name)) {
            return false;
        }
        return family == null || family.parentOf(group) || isPooled(thread);
    }

    private static boolean isPooled(Thread thread) {
        return POOL_PACKAGES.contains(thread.getClass().getPackageName());
    }

    /** In a shared JVM, another rank could wake a thread that is in the program's code. */
    private static boolean isBlocked(ThreadInfo thread, boolean sharedJvm) {
        List<StackTraceElement> stack = List.of(thread.getStackTrace());
        boolean inProgram = stack.stream().anyMatch(frame -> !"java.base".equals(frame.getModuleName()));
        if ((inProgram && sharedJvm) || stack.stream().anyMatch(frame -> BUSY_CLASSES.contains(frame.getClassName()))) {
            return false;
        }
        if (thread.getThreadState() == Thread.State.WAITING || thread.getThreadState() == Thread.State.BLOCKED) {
            return true;
        }
        return !inProgram
                && stack.stream()
                        .anyMatch(frame -> IDLE_METHODS.contains(frame.getClassName() + "." + frame.getMethodName()));
    }
}
