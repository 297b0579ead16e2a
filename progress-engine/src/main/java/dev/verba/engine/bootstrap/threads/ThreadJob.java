package dev.verba.engine.bootstrap.threads;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.HostMap;
import dev.verba.engine.bootstrap.JobAbortedError;
import java.security.SecureRandom;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A job whose ranks are threads of this JVM. */
public final class ThreadJob {
    private final String id = UUID.randomUUID().toString();
    private final byte[] secret = new byte[32];
    private final int size;
    private final HostMap hosts;
    private final Runnable beforeAbort;
    private final Phaser fence;
    private final Map<String, byte[]> published = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable JobAbortedError> firstAbort = new AtomicReference<>();

    public ThreadJob(int size) {
        this(new int[size]);
    }

    /** Makes the ranks believe that they are on the hosts with these numbers. */
    public ThreadJob(int[] hostOfRank) {
        this(hostOfRank, () -> {});
    }

    /** @param beforeAbort runs in a rank that aborts, while the others are still where they were */
    public ThreadJob(int[] hostOfRank, Runnable beforeAbort) {
        this.beforeAbort = beforeAbort;
        this.hosts = new HostMap(hostOfRank);
        this.size = hostOfRank.length;
        this.fence = new Phaser(size);
        new SecureRandom().nextBytes(secret);
    }

    public Bootstrap bootstrap(int rank) {
        return bootstrap(rank, Deaths.NONE);
    }

    /** The same for a simulation, in which ranks can die apart. */
    public Bootstrap bootstrap(int rank, Deaths deaths) {
        return new Member(rank, deaths);
    }

    /** Ends the job from outside. Its fences, and {@link #checkRunning}, throw from now on. */
    public void stop(String message) {
        end(new JobAbortedError(JobAbortedError.NO_RANK, 1, message));
    }

    private void end(JobAbortedError abort) {
        firstAbort.compareAndSet(null, abort);
        fence.forceTermination();
    }

    /** Throws if any rank has aborted the job. */
    public void checkRunning() {
        JobAbortedError abort = firstAbort.get();
        if (abort != null) {
            throw abort;
        }
    }

    private final class Member implements Bootstrap {
        private final int rank;

        private final Deaths deaths;

        Member(int rank, Deaths deaths) {
            this.rank = rank;
            this.deaths = deaths;
        }

        @Override
        public Deaths deaths() {
            return deaths;
        }

        @Override
        public String jobId() {
            return id;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public HostMap hosts() {
            return hosts;
        }

        @Override
        public byte[] secret() {
            return secret.clone();
        }

        @Override
        public boolean isInOneProcess() {
            return true;
        }

        @Override
        public void put(String key, byte[] value) {
            published.put(rank + "/" + key, value.clone());
        }

        @Override
        public void fence() {
            fence.arriveAndAwaitAdvance();
            checkRunning();
        }

        @Override
        public byte @Nullable [] get(int owner, String key) {
            return published.get(owner + "/" + key);
        }

        @Override
        public void abort(int status, String message) {
            beforeAbort.run();
            end(new JobAbortedError(rank, status, message));
            checkRunning();
        }

        @Override
        public void checkRunning() {
            ThreadJob.this.checkRunning();
        }

        @Override
        public void close() {}
    }
}
