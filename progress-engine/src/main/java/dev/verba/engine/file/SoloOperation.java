package dev.verba.engine.file;

import java.util.function.Consumer;

/** A call that needs no other rank to make one. */
final class SoloOperation extends FileOperation {
    SoloOperation(ParallelFile file, Consumer<SoloOperation> firstStep) {
        super(file);
        then(() -> firstStep.accept(this));
    }

    @Override
    public void start() {
        begin();
        file.traffic.soloBegan();
        run();
    }

    @Override
    void end() {
        file.traffic.soloEnded();
    }
}
