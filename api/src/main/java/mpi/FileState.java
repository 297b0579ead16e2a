package mpi;

import dev.verba.datatype.Cursor;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.file.AccessKind;
import dev.verba.engine.file.AccessMode;
import dev.verba.engine.file.FileOperation;
import dev.verba.engine.file.ParallelFile;
import dev.verba.engine.file.Tuning;
import dev.verba.engine.p2p.Closes.Close;
import dev.verba.engine.p2p.Closes.Evidence;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@link File}. It checks a call's arguments and runs the engine's operations. */
final class FileState {
    /** The file's own communicator. Its error handler is the file's, so requests report there. */
    final CommState comm;

    final String path;
    final int amode;
    volatile Errhandler errhandler;
    volatile ViewArguments view = ViewArguments.of(MPI.BYTE, MPI.BYTE, "native");

    private final ParallelFile file;
    private volatile boolean closed;
    private boolean outOfStep;
    private @Nullable String assertedKinds;
    private @Nullable FileOperation split;
    private @Nullable AccessKind splitAccess;

    private FileState(CommState comm, String path, int amode) {
        this.comm = comm;
        this.path = path;
        this.amode = amode;
        errhandler = comm.rank.fileErrhandler;
        file = new ParallelFile(comm.communicator, path, new AccessMode(amode));
    }

    static FileState open(CommState parent, @Nullable String filename, int amode, @Nullable Info info) {
        if (parent.communicator.remote() != null) {
            throw new Mistake(MPI.ERR_COMM, "A file cannot be opened on an intercommunicator. Merge it first.");
        }
        return Entries.call(parent.rank, parent.rank::unlessError, () -> {
            FileState state = new FileState(parent.privateDuplicate(), String.valueOf(filename), amode);
            state.runJointly(() -> {
                Mistake.requireGiven(filename, MPI.ERR_BAD_FILE, "filename");
                return state.file.open(state.retune(Tuning.DEFAULT, info), FileHints.permissions(info));
            });
            return state;
        });
    }

    void useErrhandler(File handle, Errhandler handler) {
        errhandler = handler;
        comm.errhandler = handler.onBehalfOf(handle);
    }

    boolean isClosed() {
        return closed;
    }

    /** {@return the result of work that is done inside the engine} */
    <T> T call(Function<ParallelFile, T> work) {
        return comm.locked(_ -> {
            if (closed) {
                throw new Mistake(MPI.ERR_FILE, "\"" + path + "\" has been closed. Close it after its last use.");
            }
            if (outOfStep) {
                outOfStep = false;
                comm.rank.messenger.closes().backInStep();
            }
            return work.apply(file);
        });
    }

    void independent(Function<ParallelFile, FileOperation> prepare) {
        call(_ -> Outcomes.run(comm.rank, prepare.apply(file)));
    }

    /** {@return the answer of an independent operation} */
    long find(BiFunction<ParallelFile, LongConsumer, FileOperation> prepare) {
        long[] answer = new long[1];
        independent(_ -> prepare.apply(file, found -> answer[0] = found));
        return answer[0];
    }

    /** Runs a collective call. If preparing it throws, it fails on every rank. */
    void collective(Function<ParallelFile, FileOperation> prepare) {
        call(_ -> runJointly(() -> prepare.apply(file)));
    }

    private Status runJointly(Supplier<FileOperation> prepare) {
        FileOperation operation;
        try {
            operation = prepare.get();
        } catch (RuntimeException | Error e) {
            FileOperation refusal = file.refuse(FileOperation.mistakeOf(e));
            refusal.start();
            comm.rank.progress.await(refusal);
            throw e;
        }
        return Outcomes.run(comm.rank, operation);
    }

    void close() {
        call(_ -> {
            // No other thread may start anything while this one waits.
            closed = true;
            Close close = comm.rank.closing.begin(Evidence.PROVEN);
            FileOperation operation = file.close();
            return comm.rank.closing.meet(close, operation, () -> {
                closed = file.isClosed();
                if (closed) {
                    comm.communicator.releaseOtherJobs();
                } else {
                    outOfStep = true;
                    comm.rank.messenger.closes().foundOutOfStep();
                }
                Outcomes.discard(operation);
            });
        });
    }

    FileHints hints() {
        return new FileHints(file.tuning(), path, assertedKinds);
    }

    /** Takes in the hints. {@return those that are for the engine} */
    Tuning tuningWith(@Nullable Info info) {
        return retune(file.tuning(), info);
    }

    private Tuning retune(Tuning tuning, @Nullable Info info) {
        assertedKinds = Hint.ASSERTED_KINDS.in(info).orElse(assertedKinds);
        return new FileHints(tuning, path, assertedKinds).with(info);
    }

    Status access(AccessKind access, long offset, @Nullable Span buffer) {
        return call(_ -> access.collective()
                ? runJointly(() -> prepare(access, offset, buffer))
                : Outcomes.run(comm.rank, prepare(access, offset, buffer)));
    }

    Request start(AccessKind access, long offset, @Nullable Span buffer) {
        return call(_ -> {
            FileOperation operation = startOrRefuse(access, () -> prepare(access, offset, buffer));
            if (!access.collective()) {
                // An atomic access must not keep its lock while the program is away.
                comm.rank.progress.await(file.isAtomic() ? operation : operation::hasSetOut);
            }
            return new Request(comm, operation);
        });
    }

    void begin(AccessKind access, long offset, @Nullable Span buffer) {
        call(_ -> {
            split = startOrRefuse(access, () -> {
                if (split != null) {
                    throw new Mistake(
                            MPI.ERR_REQUEST,
                            "A split collective access to \"" + path + "\" is under way. Call its End first.");
                }
                return prepare(access, offset, buffer);
            });
            splitAccess = access;
            return access;
        });
    }

    Status end(AccessKind access) {
        return call(_ -> {
            FileOperation operation = split;
            if (operation == null || !access.equals(splitAccess)) {
                throw new Mistake(
                        MPI.ERR_REQUEST,
                        "No such split collective access to \"" + path + "\" is under way. Call the matching Begin.");
            }
            split = null;
            comm.rank.progress.await(operation);
            Status status = Outcomes.statusOf(operation);
            Outcomes.discard(operation);
            return status;
        });
    }

    private FileOperation startOrRefuse(AccessKind access, Supplier<FileOperation> prepare) {
        FileOperation operation;
        try {
            comm.checkRoomForRequest();
            if (file.pendingOperations() >= ParallelFile.MAX_PENDING) {
                throw new Mistake(
                        MPI.ERR_NO_MEM,
                        ParallelFile.MAX_PENDING + " operations on \"" + path
                                + "\" are pending, which is the limit. Wait for some before starting more.");
            }
            operation = prepare.get();
        } catch (RuntimeException | Error e) {
            if (access.collective()) {
                file.refuse(FileOperation.mistakeOf(e)).start();
            }
            throw e;
        }
        operation.start();
        return operation;
    }

    private FileOperation prepare(AccessKind access, long offset, @Nullable Span buffer) {
        Cursor data = Spans.open(buffer, !access.writing());
        Datatype type = file.convertsValues() ? Spans.valueType(buffer) : Spans.type(buffer);
        return access.prepare(file, offset, data, Datatype.typeOf(Datatype.ofItems(type, Spans.count(buffer))));
    }

    static ParallelFile.Whence whence(int whence) {
        if (whence == MPI.SEEK_SET) {
            return ParallelFile.Whence.START;
        }
        if (whence == MPI.SEEK_CUR) {
            return ParallelFile.Whence.CURRENT;
        }
        if (whence == MPI.SEEK_END) {
            return ParallelFile.Whence.END;
        }
        throw new Mistake(MPI.ERR_ARG, "Whence is " + whence + ". Use MPI.SEEK_SET, MPI.SEEK_CUR or MPI.SEEK_END.");
    }
}
