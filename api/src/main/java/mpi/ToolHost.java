package mpi;

import dev.verba.api.hook.HookedRank;
import dev.verba.api.hook.Interceptor;
import dev.verba.api.hook.RequestWatcher;
import dev.verba.datatype.Type;
import dev.verba.engine.Engine;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.p2p.Arrival;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lets the tools' side look behind one rank's handles. */
final class ToolHost implements HookedRank {
    private final RankSlot slot;

    private ToolHost(RankSlot slot) {
        this.slot = slot;
    }

    static Interceptor newTools(RankSlot slot) {
        return Interceptor.of(new ToolHost(slot));
    }

    @Override
    public @Nullable Engine engine() {
        LocalRank rank = slot.rank();
        return rank == null || rank.isFinalized() ? null : rank.engine;
    }

    @Override
    public Object newWorld() {
        return Objects.requireNonNull(slot.rank()).world.locked(world -> {
            Intracomm handle = new Intracomm();
            handle.bind(new CommState(world.rank, world.communicator.privateDuplicate(), Errhandler.RETURN, handle));
            return handle;
        });
    }

    @Override
    public boolean leavesAtExit() {
        return slot.wouldLeaveAtExit();
    }

    @Override
    public @Nullable Communicator communicatorOf(@Nullable Object handle) {
        CommState state = stateOf(handle);
        return state == null ? null : state.communicator;
    }

    private @Nullable CommState stateOf(@Nullable Object handle) {
        if (handle instanceof Comm comm) {
            return comm.stateIn(slot);
        }
        if (handle instanceof Win win) {
            return win.isNull() ? null : win.state().comm;
        }
        if (handle instanceof WinState made) {
            return made.comm;
        }
        if (handle instanceof File file) {
            return file.isNull() ? null : file.state().comm;
        }
        return handle instanceof Message message ? message.comm : null;
    }

    @Override
    public int @Nullable [] neighboursOf(@Nullable Object comm, boolean destinations) {
        CommState state = stateOf(comm);
        if (state == null || state.neighbours == null) {
            return null;
        }
        return destinations ? state.neighbours.destinations() : state.neighbours.sources();
    }

    @Override
    public @Nullable Object commOfMessage(@Nullable Object message) {
        CommState state = stateOf(message);
        return state == null ? null : state.handle;
    }

    @Override
    public @Nullable Arrival arrivalIn(@Nullable Object message) {
        return message instanceof Message holder ? holder.arrival : null;
    }

    @Override
    public long sizeOf(@Nullable Object datatype) {
        return datatype instanceof Datatype type && !type.isNull()
                ? Datatype.typeOf(type).size()
                : -1;
    }

    @Override
    public @Nullable RequestWatcher watcherOf(Object request) {
        return ((Request) request).watcher;
    }

    @Override
    public void watch(Object request, RequestWatcher watcher) {
        ((Request) request).watcher = watcher;
    }

    @Override
    public @Nullable Type typeOf(@Nullable Object datatype) {
        return datatype instanceof Datatype type && !type.isNull() ? Datatype.typeOf(type) : null;
    }

    @Override
    public Object identityOf(Object handle) {
        Object identity = switch (handle) {
            case Win win when !win.isNull() -> win.state();
            case File file when !file.isNull() -> file.state();
            case Info info -> info.pairs();
            case Op op -> op.function instanceof ObservedFunction observed ? observed.function : op.function;
            default -> null;
        };
        return identity != null ? identity : handle;
    }

    @Override
    public boolean isUnderstood(Object info, String key) {
        return ((Info) info).isUnderstood(key);
    }

    @Override
    public @Nullable ThreadGroup threadGroup() {
        return slot.threads;
    }

    @Override
    public List<?> requestsOfFutures() {
        LocalRank rank = Objects.requireNonNull(slot.rank());
        try (var _ = rank.engine.lock().enter()) {
            return rank.unfinishedFutures.stream().map(future -> future.request).toList();
        }
    }
}
