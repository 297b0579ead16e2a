package dev.verba.engine;

import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.collective.CollectiveEngine;
import dev.verba.engine.error.InitialHandler;
import dev.verba.engine.file.Disk;
import dev.verba.engine.joined.Joining;
import dev.verba.engine.membership.Leaving;
import dev.verba.engine.memory.MemoryKinds;
import dev.verba.engine.p2p.EarlySends;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import dev.verba.engine.progress.BackoffIdlePolicy;
import dev.verba.engine.progress.ProgressThread;
import java.util.ArrayList;
import java.util.List;

/** The parameters of messages, waiting, collectives and files. */
public final class EngineParams implements ParamCatalog {
    @Override
    public List<Param<?>> parameters() {
        List<Param<?>> all = new ArrayList<>(CollectiveEngine.parameters());
        all.add(Leaving.SHOW_COUNTERS);
        all.add(Messenger.UNEXPECTED_LIMIT);
        all.add(EarlySends.LIMIT);
        all.add(BackoffIdlePolicy.YIELD_WHEN_IDLE);
        all.add(ProgressThread.ASYNC_PROGRESS);
        all.add(InitialHandler.PARAM);
        all.add(MemoryKinds.PARAM);
        all.add(Disk.THREAD);
        all.add(Joining.TIMEOUT);
        all.add(Deaths.TOLERATED);
        return all;
    }
}
