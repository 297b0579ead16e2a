package dev.verba.engine.file;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.collective.CollectiveEngine;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.ProgressThread;

/** The parts of a rank that its files use. */
public record Site(
        Messenger messenger,
        CollectiveEngine collectives,
        ProgressThread progressThread,
        Bootstrap bootstrap,
        Params params,
        Diagnostics diagnostics) {}
