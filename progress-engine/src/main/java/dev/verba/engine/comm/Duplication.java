package dev.verba.engine.comm;

import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import java.util.function.Consumer;

/** Makes a communicator with another's groups and topology, once it has a context. */
public final class Duplication extends Composite {
    private final Communicator original;
    private final Consumer<Communicator> taker;
    private final long[] context = new long[1];
    private boolean announced;

    /** The taker gets the duplicate just before this completes. */
    public Duplication(Communicator original, Consumer<Communicator> taker) {
        super(original.services.progress());
        this.original = original;
        this.taker = taker;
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
            launch(original.announceContext(context));
            return true;
        }
        if (failure() == null && context[0] != RankServices.NO_CONTEXT) {
            taker.accept(original.duplicate(context[0]));
        } else {
            Mistake refusal = Communicator.noContextLeft();
            fail(new Failure(Failure.Kind.REFUSED, refusal.text(), refusal));
        }
        return false;
    }

    @Override
    protected void collect(Operation part) {
        part.recycle();
    }
}
