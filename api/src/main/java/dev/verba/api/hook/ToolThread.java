package dev.verba.api.hook;

/** A tool's own thread. No tool sees its calls, and it may wait for a rank that has reached Finalize. */
public final class ToolThread extends Thread {
    public ToolThread(String name, Runnable task) {
        super(task, name);
        setDaemon(true);
    }

    @Override
    public void run() {
        Hook.hideThread();
        super.run();
    }
}
