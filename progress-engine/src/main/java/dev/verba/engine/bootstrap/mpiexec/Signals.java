package dev.verba.engine.bootstrap.mpiexec;

import java.util.function.Consumer;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** This process's handlers for signals, which are named without "SIG". Only {@code sun.misc} has them. */
public final class Signals implements SignalHandler {
    private final Consumer<String> handler;

    private Signals(Consumer<String> handler) {
        this.handler = handler;
    }

    /** The handler gets the name, on a new thread each time. Unlike ignoring a signal, this does not pass to children. */
    public static void handle(String name, Consumer<String> handler) {
        var _ = install(name, new Signals(handler));
    }

    /** The same, unless the signal has a handler already, such as a Java agent's. */
    static void handleIfFree(String name, Consumer<String> handler) {
        SignalHandler earlier = install(name, new Signals(handler));
        if (!earlier.equals(SIG_DFL) && !earlier.equals(SIG_IGN)) {
            var _ = install(name, earlier);
        }
    }

    /** {@return the signal's number on this system} */
    public static int number(String name) {
        return new Signal(name).getNumber();
    }

    private static SignalHandler install(String name, SignalHandler handler) {
        try {
            return Signal.handle(new Signal(name), handler);
        } catch (IllegalArgumentException _) {
            return SIG_DFL; // A signal that this system lacks never comes.
        }
    }

    @Override
    public void handle(Signal signal) {
        handler.accept(signal.getName());
    }
}
