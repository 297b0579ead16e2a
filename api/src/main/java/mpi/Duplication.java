package mpi;

import dev.verba.engine.group.Communicator;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Operation;
import org.jspecify.annotations.Nullable;

/** Makes a communicator with another's groups, topology, error handler and attributes, once it has a context. */
final class Duplication extends Composite {
    private final CommState original;
    private final Comm duplicate;
    private final Errhandler errhandler;
    private final @Nullable Hints hints;
    private final Attributes<Comm> attributes = new Attributes<>(Comm.class);
    private final long[] context = new long[1];
    private boolean announced;

    private Duplication(CommState original, Comm duplicate, @Nullable Info info) {
        super(original.rank.progress);
        this.original = original;
        this.duplicate = duplicate;
        this.errhandler = original.errhandler;
        this.hints = info == null ? null : CommHints.DEFAULTS.with(info);
    }

    /** {@return {@code duplicate}, a null handle until now} */
    static <C extends Comm> C blocking(Comm handle, C duplicate, @Nullable Info info) {
        return make(handle, duplicate, info, true);
    }

    static <C extends Comm> C nonBlocking(Comm handle, C duplicate, @Nullable Info info) {
        return make(handle, duplicate, info, false);
    }

    private static <C extends Comm> C make(Comm handle, C duplicate, @Nullable Info info, boolean blocking) {
        CommState comm = handle.state();
        try {
            Duplication duplication = new Duplication(comm, duplicate, info);
            try (var _ = comm.rank.enter()) {
                if (blocking) {
                    comm.run(duplication);
                    SetUp.checked(duplication.context[0]);
                } else {
                    duplicate.awaitState(comm.start(duplication));
                }
            }
            // Last, so that a copier that throws leaves no other rank waiting.
            comm.attributes.copyTo(comm.rank, handle, duplication.attributes);
            return duplicate;
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    @Override
    public void start() {
        begin();
        run();
    }

    @Override
    protected boolean startRound() {
        if (!announced) {
            announced = true;
            Operation announcement = SetUp.announceContext(original, context);
            launch(announcement);
            return true;
        }
        if (context[0] != SetUp.NO_CONTEXT) {
            duplicate.bind(newState());
        }
        return false;
    }

    private CommState newState() {
        Communicator old = original.communicator;
        Communicator members = new Communicator(context[0], old.group(), old.rank(), old.remote());
        CommState state = new CommState(original.rank, members, errhandler, duplicate, attributes);
        state.hints = hints;
        state.topology = original.topology;
        state.sessionRoom = original.sessionRoom;
        state.neighbours = original.neighbours;
        state.hasJobAttributes = original.hasJobAttributes;
        return state;
    }

    @Override
    protected void collect(Operation part) {
        part.recycle();
    }
}
