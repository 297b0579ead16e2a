package dev.verba.engine.joined;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.CrashReport;
import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.HostMap;
import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.joined.ControlNote.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A rank of a job that has no launcher. Each rank keeps a socket to rank 0, which relays fences and aborts, and a socket
 * that closes is a death. In a job that outlives its ranks every pair has one instead, so that no rank is special: each tells
 * all of its own fences, and passes on each death that it hears of.
 */
public final class JoinedJob implements Bootstrap, Deaths {
    /** A rank that has lost a link has usually died, and its control socket says so within this time. */
    private static final Duration SUSPICION_TIME = Duration.ofSeconds(3);

    private static final int FAILED = 1;
    private static final int MAX_MESSAGE_CHARS = 16_384;

    private record Suspicion(long dueNanos, String reason) {}

    private final int rank;
    private final int size;
    private final JobIdentity identity;
    private final HostMap hosts;
    private final boolean tolerant;
    private final BooleanSupplier isCancelled;
    private final ControlSockets sockets;
    private final Map<String, byte[]> published = new ConcurrentHashMap<>();
    private final Map<Integer, Suspicion> suspects = new ConcurrentHashMap<>();
    private final CompletableFuture<JobAbortedError> ending = new CompletableFuture<>();

    // Guarded by this.
    private final Map<String, byte[]> unpublished = new HashMap<>();
    private final int[] fencesOf;
    private final BitSet dead = new BitSet();
    private final BitSet departed = new BitSet();
    /** What rank 0 has to relay when the fence is complete. */
    private ControlNote gathered = new ControlNote(Kind.FENCE);

    private @Nullable IntConsumer mourner;
    private boolean closed;
    private boolean isOverForAll;

    private volatile @Nullable JobAbortedError abort;
    private volatile @Nullable Thread watched;

    JoinedJob(Invitation place, JobIdentity identity, HostMap hosts, boolean tolerant, BooleanSupplier isCancelled)
            throws IOException {
        this.rank = place.rank();
        this.size = place.size();
        this.identity = identity;
        this.hosts = hosts;
        this.tolerant = tolerant;
        this.isCancelled = isCancelled;
        this.fencesOf = new int[size];
        this.sockets = new ControlSockets(new Hearing(), CrashReport.forHelpers(this));
    }

    void add(int peer, SocketChannel socket) throws IOException {
        sockets.add(peer, socket);
    }

    /** Begins to listen. Rank 0 has all its sockets by then, so what it relays reaches all. */
    void start() {
        sockets.start();
    }

    @Override
    public String jobId() {
        return identity.id();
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
    public int appNumber() {
        return 0;
    }

    @Override
    public HostMap hosts() {
        return hosts;
    }

    @Override
    public byte[] secret() {
        return identity.secret();
    }

    @Override
    public boolean isGuest() {
        return true;
    }

    @Override
    public synchronized void put(String key, byte[] value) {
        unpublished.put(key, value.clone());
    }

    @Override
    public byte @Nullable [] get(int owner, String key) {
        byte[] value = published.get(owner + "/" + key);
        return value == null ? null : value.clone();
    }

    /** An interrupt ends the job. */
    @Override
    public synchronized void fence() {
        checkRunning();
        ControlNote own = new ControlNote(Kind.FENCE);
        describe(own, rank, unpublished);
        arrive(rank, unpublished);
        unpublished.clear();
        if (!relays()) {
            sockets.sendToAll(own);
        }
        for (int next = 0; next < size; next++) {
            awaitArrival(next);
        }
        if (relays()) {
            sockets.sendToAll(gathered);
            gathered = new ControlNote(Kind.FENCE);
        }
    }

    private boolean relays() {
        return rank == 0 && !tolerant;
    }

    private void awaitArrival(int peer) {
        while (fencesOf[peer] < fencesOf[rank] && !(dead.get(peer) && mourner != null)) {
            if (dead.get(peer) || departed.get(peer)) {
                end(peer, "rank " + peer + " has gone before all ranks had met.");
            }
            checkRunning();
            try {
                wait();
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                interrupted();
            }
        }
    }

    private static void describe(ControlNote note, int owner, Map<String, byte[]> values) {
        note.with(owner).with(values.size());
        values.forEach((key, value) -> note.with(key).with(value));
    }

    private void arrive(int owner, Map<String, byte[]> values) {
        values.forEach((key, value) -> published.put(owner + "/" + key, value));
        fencesOf[owner]++;
        if (relays()) {
            describe(gathered, owner, values);
        }
    }

    @Override
    public void abort(int status, String message) {
        end(new JobAbortedError(rank, status, message), true);
        checkRunning();
        throw new JobAbortedError(rank, status, message); // The rank has left already.
    }

    @Override
    public void interrupted() {
        end(rank, "rank " + rank + " was interrupted.");
    }

    /** Ends the job on every rank. Unlike {@link #abort} it returns. */
    public void cancel() {
        end(rank, "rank " + rank + " was cancelled.");
    }

    /** Ends the job for this rank's fault or, if the job outlives its ranks, makes {@link #close} this rank's death. */
    public void fail(String message) {
        end(new JobAbortedError(rank, FAILED, message), !tolerant);
    }

    void end(int culprit, String text) {
        end(new JobAbortedError(culprit, FAILED, text), true);
    }

    private synchronized void end(JobAbortedError cause, boolean everywhere) {
        if (abort != null || closed) {
            return;
        }
        abort = cause;
        isOverForAll = everywhere;
        if (everywhere) {
            String message = String.valueOf(cause.getMessage());
            sockets.sendToAll(new ControlNote(Kind.ABORT)
                    .with(cause.rank())
                    .with(cause.status())
                    .with(message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS))));
        }
        notifyAll();
        ending.complete(cause);
    }

    @Override
    public void checkRunning() {
        JobAbortedError cause = abort;
        if (cause != null) {
            throw cause;
        }
    }

    /** Once it says so, the step of {@link #whenAborted} has run. */
    public synchronized boolean isAborted() {
        return abort != null;
    }

    public JobAbortedError abortCause() {
        return Objects.requireNonNull(abort);
    }

    /** An interrupt of that thread ends the job from now on, even while it makes no MPI call. */
    public void watchInterrupts(Thread thread) {
        watched = thread;
    }

    /** Has the step run when the job is aborted, on whichever thread learns of it. It must not block. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void whenAborted(Consumer<JobAbortedError> step) {
        ending.thenAccept(step);
    }

    @Override
    public Deaths deaths() {
        return this;
    }

    @Override
    public synchronized void watch(IntConsumer listener) {
        mourner = listener;
        dead.stream().forEach(listener);
    }

    @Override
    public boolean suspect(int peer, String reason) {
        suspects.putIfAbsent(peer, new Suspicion(System.nanoTime() + SUSPICION_TIME.toNanos(), reason));
        return true;
    }

    /** Whoever hears of a death first tells all, the dead rank too, so the living agree even if that one then dies. */
    private synchronized void died(int peer, String evidence) {
        if (closed || abort != null || dead.get(peer)) {
            return;
        }
        if (peer == rank) {
            fail("rank " + rank + " has been taken for dead, and the job goes on without it: " + evidence);
        } else if (!tolerant) {
            end(peer, "rank " + peer + " has died, or left without Finalize: " + evidence);
        } else {
            dead.set(peer);
            sockets.sendToAll(new ControlNote(Kind.DEAD).with(peer).with(evidence));
            sockets.drop(peer);
            if (mourner != null) {
                mourner.accept(peer);
            }
            notifyAll();
        }
    }

    /** Leaves properly, unless the job has been aborted. No launcher will remove a dead rank's files, so this does. */
    @Override
    public void close() {
        boolean unclean;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            unclean = abort != null ? isOverForAll : !dead.isEmpty();
            if (abort == null) {
                sockets.sendToAll(new ControlNote(Kind.GOODBYE));
            }
        }
        sockets.close();
        if (unclean) {
            JobFiles.remove(jobId());
        }
    }

    private final class Hearing implements ControlSockets.Listener {
        @Override
        public void received(int peer, ByteBuffer note) {
            synchronized (JoinedJob.this) {
                switch (ControlNote.kind(note)) {
                    case FENCE -> hearOfArrivals(note);
                    case ABORT -> end(new JobAbortedError(note.getInt(), note.getInt(), ControlNote.text(note)), true);
                    case DEAD -> died(note.getInt(), ControlNote.text(note));
                    case GOODBYE -> departed.set(peer);
                    case HELLO, ADMITTED, REFUSED, WELCOME -> throw new IllegalStateException("The job has formed.");
                }
                JoinedJob.this.notifyAll();
            }
        }

        private void hearOfArrivals(ByteBuffer note) {
            while (note.hasRemaining()) {
                int owner = note.getInt();
                Map<String, byte[]> values = new HashMap<>();
                for (int left = note.getInt(); left > 0; left--) {
                    values.put(ControlNote.text(note), ControlNote.bytes(note));
                }
                if (owner != rank) {
                    arrive(owner, values);
                }
            }
        }

        @Override
        public void closed(int peer, IOException cause) {
            diedUnlessDeparted(peer, cause.getMessage() + ".");
        }

        private void diedUnlessDeparted(int peer, String evidence) {
            synchronized (JoinedJob.this) {
                if (!departed.get(peer)) {
                    died(peer, evidence);
                }
            }
        }

        @Override
        public void tick() {
            if (isCancelled.getAsBoolean()) {
                cancel();
            }
            Thread thread = watched;
            if (thread != null && thread.isInterrupted()) {
                interrupted();
            }
            for (var each : List.copyOf(suspects.entrySet())) {
                if (System.nanoTime() - each.getValue().dueNanos() >= 0) {
                    suspects.remove(each.getKey());
                    diedUnlessDeparted(
                            each.getKey(),
                            "rank " + rank + " cannot reach it: "
                                    + each.getValue().reason());
                }
            }
        }
    }
}
