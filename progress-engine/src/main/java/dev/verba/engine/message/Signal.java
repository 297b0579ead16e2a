package dev.verba.engine.message;

/** An operation that does nothing, and completes when it is told to. */
public final class Signal extends Operation {
    public Signal(Messenger messenger) {
        super(messenger);
    }

    @Override
    public void start() {
        begin();
    }

    public void give() {
        complete();
    }
}
