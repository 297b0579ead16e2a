package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.getInt;
import static dev.verba.datatype.memory.NativeMemory.putInt;

import dev.verba.engine.os.Downcall;
import dev.verba.engine.os.HelperThread;
import dev.verba.engine.os.Libc;
import dev.verba.engine.os.Uninterruptibly;
import dev.verba.engine.transport.LifeSigns;
import java.lang.foreign.Arena;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * A thread of each rank holds a robust mutex in the rank's mailbox. The kernel marks that as soon as the process is killed, while it
 * closes sockets and reports the exit only once it has freed all the memory, which takes from milliseconds to seconds.
 *
 * <pre>
 * | pthread_mutex_t, in 64 bytes | whether the rank is in a system call that writes to another |
 * </pre>
 *
 * The other threads of a killed process run no more of its code, but may still finish a system call. So a rank that dies in such a
 * write is left to the job's judge.
 */
final class RobustLifeSigns implements LifeSigns {
    private static final long WRITING = 64;

    /** Of {@code <linux/futex.h>}. glibc keeps the futex first in the mutex; where it is elsewhere, this bit never shows. */
    private static final int FUTEX_OWNER_DIED = 0x4000_0000;

    private static final int PTHREAD_PROCESS_SHARED = 1;
    private static final int PTHREAD_MUTEX_ROBUST = 1;
    private static final int LOOKS_A_POLL = 8;
    private static final Duration FOR_EVER = Duration.ofNanos(Long.MAX_VALUE);

    private final long own;
    private final HelperThread holder;
    private volatile boolean withdrawn;

    // The ranks that have not been found dead, and where their signs are.
    private int[] peers = {};
    private long[] signs = {};
    private int living;
    private int next;

    /** The memory at that address is zero, and stays mapped until {@link #withdraw} has returned. */
    RobustLifeSigns(long address) {
        own = address;
        // If it fails there is no sign, and the judge tells of this rank's death all the same.
        holder = new HelperThread("verba-life-sign", (_, _) -> {}, this::hold);
        holder.start();
    }

    private void hold() {
        try (Arena arena = Arena.ofConfined()) {
            Downcall libc = new Downcall(arena);
            long attributes = arena.allocate(Long.BYTES, Long.BYTES).address();
            if (succeeds(libc, Libc.pthread_mutexattr_init, attributes, 0)
                    && succeeds(libc, Libc.pthread_mutexattr_setpshared, attributes, PTHREAD_PROCESS_SHARED)
                    && succeeds(libc, Libc.pthread_mutexattr_setrobust, attributes, PTHREAD_MUTEX_ROBUST)
                    && succeeds(libc, Libc.pthread_mutex_init, own, attributes)
                    && succeeds(libc, Libc.pthread_mutex_lock, own, 0)) {
                try {
                    while (!withdrawn) {
                        LockSupport.park(this);
                    }
                } finally {
                    // The end of this thread alone would look like a death too.
                    var _ = succeeds(libc, Libc.pthread_mutex_unlock, own, 0);
                }
            }
        }
    }

    private static boolean succeeds(Downcall libc, Libc function, long first, long second) {
        return function.exists() && libc.call(function, first, second, 0, 0) == 0;
    }

    void watch(int peer, long sign) {
        peers = Arrays.copyOf(peers, living + 1);
        signs = Arrays.copyOf(signs, living + 1);
        peers[living] = peer;
        signs[living++] = sign;
    }

    /** Call it just before and after a system call that writes to another rank's memory. */
    void noteWriting(boolean writing) {
        putInt(own + WRITING, writing ? 1 : 0);
        VarHandle.fullFence();
    }

    @Override
    public int nextDead() {
        for (int looks = withdrawn ? 0 : Math.min(living, LOOKS_A_POLL); looks > 0; looks--) {
            next = next + 1 < living ? next + 1 : 0;
            int futex = getInt(signs[next]);
            VarHandle.acquireFence();
            if ((futex & FUTEX_OWNER_DIED) != 0 && getInt(signs[next] + WRITING) == 0) {
                int dead = peers[next];
                peers[next] = peers[--living];
                signs[next] = signs[living];
                return dead;
            }
        }
        return NOBODY;
    }

    @Override
    public void withdraw() {
        withdrawn = true;
        LockSupport.unpark(holder);
        Uninterruptibly.join(holder, FOR_EVER);
    }
}
