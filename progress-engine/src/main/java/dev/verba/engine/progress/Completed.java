package dev.verba.engine.progress;

/** Stands for every operation that was over as soon as it began. */
final class Completed extends Operation {
    Completed(Progress progress) {
        super(progress);
        complete();
    }

    @Override
    public void start() {}
}
