package dev.verba.api.tooling;

import dev.verba.engine.Engine;
import dev.verba.engine.progress.Interposer;
import java.util.function.BooleanSupplier;
import mpi.MPI;

/** A tool's escort, as the engine calls it. */
record ToolEscort(mpi.tool.Escort escort, Engine engine) implements Interposer {
    @Override
    public int label() {
        return escort.label();
    }

    @Override
    public boolean holds(BooleanSupplier release) {
        return escort.holds(() -> {
            try (var _ = engine.lock().enter()) {
                return release.getAsBoolean();
            }
        });
    }

    @Override
    public void matched(int peer, int label) {
        escort.matched(peer < engine.bootstrap().size() ? peer : MPI.UNDEFINED, label);
    }

    @Override
    public void withdrawn() {
        escort.withdrawn();
    }
}
