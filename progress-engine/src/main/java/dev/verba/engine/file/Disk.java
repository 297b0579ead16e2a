package dev.verba.engine.file;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.verba.engine.comm.RankServices;
import dev.verba.engine.os.Uninterruptibly;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.params.Param;
import dev.verba.engine.progress.Offloaded;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Makes one file's system calls, one task at a time, on a thread that the program cannot interrupt. So the rank goes on
 * while the file system takes its time. Nothing waits for a lock in the kernel: a task that is refused one is tried again
 * later, and others run meanwhile.
 */
public final class Disk {
    public static final Param<Boolean> THREAD = Param.flag(
            "io_thread",
            true,
            "Make a file's system calls on a thread of the library's own. Without it a long call holds up the whole rank.");

    private static final long FIRST_RETRY_NANOS = 20_000;
    private static final long LAST_RETRY_NANOS = 20_000_000;
    private static final long NAP_NANOS = 200_000;
    private static final long IDLE_SECONDS = 1;

    /** It may touch the file's store, the library's buffers, and memory that cannot be freed; never a user's cursor. */
    interface Task {
        /** {@return false if it has done nothing, because somebody holds a lock that it needs} */
        boolean run();
    }

    enum Manner {
        /** One try, too short to be worth handing over. */
        BRIEF,
        /** One try. */
        LONG,
        /** Tries until the lock is free. Without a thread it is one try after a nap. */
        PATIENT
    }

    private final Messenger messenger;
    private final boolean threaded;
    private @Nullable ScheduledThreadPoolExecutor executor;
    private int handedOver;

    Disk(RankServices services) {
        messenger = services.messenger();
        threaded = services.params().get(THREAD);
    }

    static Task lockless(Runnable work) {
        return () -> {
            work.run();
            return true;
        };
    }

    /** Lets the thread go. No job may be pending. */
    void close() {
        if (executor != null) {
            executor.shutdown();
            executor = null;
        }
    }

    private ScheduledThreadPoolExecutor executor() {
        if (executor == null) {
            executor = new ScheduledThreadPoolExecutor(
                    1,
                    Thread.ofPlatform()
                            .name("verba-file")
                            .daemon()
                            .inheritInheritableThreadLocals(false)
                            .uncaughtExceptionHandler(
                                    (_, thrown) -> messenger.trouble().broken(thrown))
                            .factory());
            executor.setKeepAliveTime(IDLE_SECONDS, SECONDS);
            executor.allowCoreThreadTimeOut(true);
        }
        return executor;
    }

    /** A task as a part of an operation. It always completes well; {@link #finish} says how it went. */
    final class Job extends Offloaded {
        private final Task task;
        private final Manner manner;
        private boolean away;
        private boolean ran;
        private @Nullable Throwable thrown;

        /** Publishes the two fields above, and all that the task did. */
        private volatile boolean over;

        Job(Task task, Manner manner) {
            super(Disk.this.messenger.progress());
            this.task = task;
            this.manner = manner;
        }

        @Override
        public void start() {
            if (!threaded || (manner == Manner.BRIEF && handedOver == 0)) {
                if (manner == Manner.PATIENT) {
                    Uninterruptibly.parkNanos(NAP_NANOS);
                }
                runOnce(null, 0);
                complete();
                return;
            }
            watch();
            away = true;
            handedOver++;
            try {
                schedule(executor(), manner == Manner.PATIENT ? FIRST_RETRY_NANOS : 0);
            } catch (Throwable e) {
                end(e);
            }
        }

        private void schedule(ScheduledThreadPoolExecutor thread, long nanos) {
            var _ = thread.schedule(() -> runOnce(thread, nanos), nanos, NANOSECONDS);
        }

        private synchronized void runOnce(@Nullable ScheduledThreadPoolExecutor thread, long waitedNanos) {
            if (over) {
                return;
            }
            try {
                ran = task.run();
                if (!ran && manner == Manner.PATIENT && thread != null) {
                    schedule(thread, Math.min(waitedNanos + waitedNanos / 4, LAST_RETRY_NANOS));
                    return;
                }
            } catch (Throwable e) {
                thrown = e;
            }
            over = true;
        }

        private synchronized void end(@Nullable Throwable cause) {
            if (!over) {
                thrown = cause;
                over = true;
            }
        }

        @Override
        protected boolean isOver() {
            return over;
        }

        @Override
        protected void abandon() {
            end(null);
        }

        /** Is called once, when it has completed. {@return false if the task was refused a lock, or else true} */
        boolean finish() {
            if (away) {
                handedOver--;
            }
            if (thrown != null) {
                throw FileOperation.mistakeOf(thrown);
            }
            return ran;
        }
    }
}
