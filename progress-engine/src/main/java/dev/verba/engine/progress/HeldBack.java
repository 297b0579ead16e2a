package dev.verba.engine.progress;

/** An operation that begins only when its escort lets it. It can be started again if the operation can. */
public final class HeldBack extends Composite {
    private final Operation operation;
    private final Interposer escort;
    private final Signal release;
    private boolean begun;

    public HeldBack(Operation operation, Interposer escort) {
        super(operation.progress);
        this.operation = operation;
        this.escort = escort;
        this.release = new Signal(progress);
    }

    @Override
    public void start() {
        begin();
        begun = false;
        if (escort.holds(this::letGo)) {
            launch(release);
        } else {
            run();
        }
    }

    private boolean letGo() {
        boolean waiting = !release.isMet();
        if (waiting) {
            release.give();
        }
        return waiting;
    }

    @Override
    protected boolean startRound() {
        if (begun) {
            return false;
        }
        begun = true;
        launch(operation);
        return true;
    }

    @Override
    protected void collect(Operation part) {}

    @Override
    public void recycle() {
        operation.recycle();
    }
}
