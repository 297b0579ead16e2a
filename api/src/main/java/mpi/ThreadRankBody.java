package mpi;

import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.threads.RankBody;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rank of {@link ThreadRanks}, from Init to Finalize. */
final class ThreadRankBody implements RankBody {
    private final RankProgram program;

    /** Null until the thread has begun. */
    private volatile @Nullable RankSlot ownSlot;

    private boolean toolsKnowOfAbort;

    ThreadRankBody(RankProgram program) {
        this.program = program;
    }

    @Override
    public void run(Supplier<Engine> engine) throws Throwable {
        RankSlot.giveThreadItsOwn(engine);
        RankSlot slot = RankSlot.current();
        ownSlot = slot;
        slot.initializeForProgram();
        slot.run(program);
        leave(slot);
    }

    private static void leave(RankSlot slot) {
        LocalRank local = Objects.requireNonNull(slot.rank());
        local.closing.awaitBackground();
        local.engine.bootstrap().checkRunning();
        if (!local.isFinalized()) { // A session has kept it.
            slot.leave(local);
        }
    }

    @Override
    public boolean hasCalledMpi() {
        RankSlot slot = ownSlot;
        LocalRank local = slot == null ? null : slot.rank();
        return local != null && local.lock.knowsCaller();
    }

    @Override
    public void failFutures(JobAbortedError abort) {
        RankSlot slot = ownSlot;
        LocalRank local = slot == null ? null : slot.rank();
        if (local != null) {
            RequestFuture.failSome(local, _ -> true, () -> abort);
        }
    }

    @Override
    public boolean abandon() {
        RankSlot slot = RankSlot.current();
        if (!toolsKnowOfAbort) {
            toolsKnowOfAbort = true;
            slot.tellToolsOfAbort();
        }
        LocalRank local = slot.rank();
        return local == null || local.abandon();
    }
}
