package dev.verba.engine.os;

/**
 * A daemon thread of the library. It has its own handler for what it throws, since the program's default one may ignore
 * that. It is deaf to the program's interrupts, such as one of a whole thread group, which would close its channels.
 */
public final class HelperThread extends Thread {
    public HelperThread(String name, UncaughtExceptionHandler onFailure, Runnable task) {
        super(task, name);
        setDaemon(true);
        setUncaughtExceptionHandler(onFailure);
    }

    @Override
    public void interrupt() {
        if (equals(currentThread())) {
            super.interrupt();
        }
    }

    /** Interrupts it, on the library's behalf. */
    public void cancel() {
        super.interrupt();
    }
}
