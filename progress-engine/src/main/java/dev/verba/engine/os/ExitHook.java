package dev.verba.engine.os;

/** A shutdown hook, from its making until it is removed. Either does nothing in a process that is exiting already. */
public final class ExitHook {
    private final Thread thread;

    public ExitHook(Runnable work) {
        thread = new Thread(work, "verba-exit");
        try {
            Runtime.getRuntime().addShutdownHook(thread);
        } catch (IllegalStateException _) {
            // Too late.
        }
    }

    public void remove() {
        try {
            Runtime.getRuntime().removeShutdownHook(thread);
        } catch (IllegalStateException _) {
            // It is running, or has run.
        }
    }
}
