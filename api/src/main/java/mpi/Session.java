package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.memory.MemoryKinds;
import dev.verba.engine.p2p.BufferedSends;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A use of MPI that needs no {@link MPI#Init}, as suits a library. It names sets of processes, from which come groups and
 * then communicators. A process may have any number, at once or one after another. Any thread may use it.
 */
public final class Session implements Freeable {
    private static final String WORLD = "mpi://WORLD";
    private static final String SELF = "mpi://SELF";
    private static final List<String> PSETS = List.of(WORLD, SELF);
    private static final String THREAD_LEVEL = "thread_level";

    private final RankSlot slot = RankSlot.current();
    private final String threadLevel;
    private final String memoryKinds;
    private final LocalRank rank;
    private final AtomicBoolean open = new AtomicBoolean(true);
    private final BufferedSends bufferedSends = new BufferedSends();
    private volatile Errhandler errhandler;

    private Session(Info info, Errhandler errhandler) {
        String wanted = Objects.requireNonNullElse(Info.valueIn(info, THREAD_LEVEL), "")
                .strip()
                .toUpperCase(Locale.ROOT);
        this.threadLevel = LaunchFacts.THREAD_LEVELS.contains(wanted) ? wanted : LaunchFacts.THREAD_LEVELS.getLast();
        this.errhandler = Errhandler.suiting(this, errhandler);
        this.rank = slot.openSession();
        String kinds = Info.valueIn(info, MemoryKinds.KEY);
        this.memoryKinds = kinds != null
                ? MemoryKinds.granted(kinds)
                : rank.engine.params().get(MemoryKinds.PARAM);
        rank.sessionKinds.put(bufferedSends, memoryKinds);
    }

    /**
     * {@return a new session with that error handler} Unless Init came before, a process's first waits until every rank of
     * the job has begun. The hint {@code thread_level}, such as {@code MPI_THREAD_SINGLE}, is always granted.
     */
    @MpiCall("MPI_Session_init")
    public static Session init(Info info, Errhandler errhandler) throws MPIException {
        try {
            return new Session(info, errhandler);
        } catch (RuntimeException e) {
            throw LocalRank.raiseAtAnyTime(e);
        }
    }

    private <T> T use(Supplier<T> step) {
        try {
            if (!open.get()) {
                throw ended();
            }
            return step.get();
        } catch (RuntimeException e) {
            throw rank.isFinalized() ? LocalRank.raiseAtAnyTime(e) : errhandler.raise(rank, this, e);
        }
    }

    private static Mistake ended() {
        return new Mistake(MPI.ERR_SESSION, "The session has been finalized. Open another with Session.init.");
    }

    /** Ends the session, without waiting for other ranks. Complete its communication first. */
    @MpiCall("MPI_Session_finalize")
    public void Finalize() throws MPIException {
        use(() -> {
            if (!open.getAndSet(false)) {
                throw ended();
            }
            slot.closeSession();
            RequestFuture.failSome(
                    rank,
                    comm -> bufferedSends.equals(comm.communicator.sessionRoom()),
                    () -> RequestFuture.tooEarly(rank, "Session.Finalize"));
            return this;
        });
    }

    /** The same as {@link #Finalize}, which is {@code MPI_Session_finalize}. */
    @Override
    public void free() throws MPIException {
        Finalize();
    }

    /** {@return whether it has been finalized} */
    @Override
    public boolean isNull() {
        return !open.get();
    }

    /** {@return a new Info with the hints in effect, {@code thread_level} and {@code mpi_memory_alloc_kinds}} */
    @MpiCall("MPI_Session_get_info")
    public Info getInfo() throws MPIException {
        return use(() -> infoOf(THREAD_LEVEL, threadLevel, MemoryKinds.KEY, memoryKinds));
    }

    /** {@return the number of process sets} No hint has an effect. */
    @MpiCall("MPI_Session_get_num_psets")
    public int getNumPsets(Info info) throws MPIException {
        return use(PSETS::size);
    }

    /** {@return the name of a process set, counted from 0} No hint has an effect. */
    @MpiCall("MPI_Session_get_nth_pset")
    public String getNthPset(Info info, int n) throws MPIException {
        return use(() -> {
            if (n < 0 || n >= PSETS.size()) {
                throw new Mistake(
                        MPI.ERR_ARG,
                        "The index is " + n + ", but there are " + PSETS.size()
                                + " process sets. Count from 0 and below that.");
            }
            return PSETS.get(n);
        });
    }

    /** {@return a new Info whose key {@code mpi_size} has the number of processes in the set} */
    @MpiCall("MPI_Session_get_pset_info")
    public Info getPsetInfo(String psetName) throws MPIException {
        return use(() -> infoOf("mpi_size", Integer.toString(pset(psetName).size)));
    }

    Group groupOf(String psetName) {
        return use(() -> new Group(pset(psetName).communicator.group(), rank.worldRank(), bufferedSends));
    }

    private CommState pset(String name) {
        CommState members = psetOf(rank, name);
        if (members == null) {
            throw new Mistake(
                    MPI.ERR_ARG, "There is no process set \"" + name + "\". Use " + WORLD + " or " + SELF + ".");
        }
        return members;
    }

    /** {@return the communicator that has the members of a process set, or null if there is no such set} */
    static @Nullable CommState psetOf(LocalRank rank, String name) {
        return WORLD.equalsIgnoreCase(name) ? rank.world : SELF.equalsIgnoreCase(name) ? rank.self : null;
    }

    private static Info infoOf(String... keysAndValues) {
        Info.Pairs pairs = new Info.Pairs();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            pairs.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return Info.of(pairs);
    }

    /** Gives room to the buffered sends of this session's communicators that have none of their own. */
    @MpiCall("MPI_Session_attach_buffer")
    public void attachBuffer(byte[] buffer) throws MPIException {
        inEngine(() -> {
            bufferedSends.attach(buffer);
            return this;
        });
    }

    /** Waits until this session's room is free. Returns the array that was attached, or null if none was. */
    @MpiCall("MPI_Session_detach_buffer")
    public byte @Nullable [] detachBuffer() throws MPIException {
        return inEngine(() -> Optional.ofNullable(bufferedSends.detach(rank.progress)))
                .orElse(null);
    }

    /** Waits until the messages that are now in this session's room have left. */
    @MpiCall("MPI_Session_flush_buffer")
    public void flushBuffer() throws MPIException {
        iFlushBuffer().waitFor();
    }

    /** {@return a request that finishes when {@link #flushBuffer} would return} */
    @MpiCall("MPI_Session_iflush_buffer")
    public Request iFlushBuffer() throws MPIException {
        return inEngine(() -> rank.self.flush(bufferedSends));
    }

    private <T> T inEngine(Supplier<T> step) {
        return use(() -> Entries.call(rank, rank::unlessError, step));
    }

    /** {@return an error handler for sessions that calls the function} It needs no session. */
    @MpiCall("MPI_Session_create_errhandler")
    public static Errhandler createErrhandler(ErrorFunction<Session> function) throws MPIException {
        try {
            return Errhandler.calling(Session.class, function);
        } catch (RuntimeException e) {
            throw LocalRank.raiseAtAnyTime(e);
        }
    }

    /** Says what errors in this session's own calls lead to. */
    @MpiCall("MPI_Session_set_errhandler")
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        this.errhandler = use(() -> Errhandler.suiting(this, errhandler));
    }

    /** {@return this session's error handler} */
    @MpiCall("MPI_Session_get_errhandler")
    public Errhandler getErrhandler() throws MPIException {
        return use(() -> errhandler);
    }

    /** Hands a code to the error handler. It returns if the handler does. */
    @MpiCall("MPI_Session_call_errhandler")
    public void callErrhandler(int errorCode) throws MPIException {
        use(() -> errhandler).call(rank, this, errorCode);
    }
}
