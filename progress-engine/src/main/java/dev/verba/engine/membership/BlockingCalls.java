package dev.verba.engine.membership;

import dev.verba.engine.os.HelperThread;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.progress.Trouble;
import java.io.IOException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Runs blocking work on a helper thread, while the caller serves peers. The lock is held. */
public final class BlockingCalls {
    /** Work that blocks on a socket. */
    public interface Work<T> {
        T run() throws IOException, InterruptedException;
    }

    private final Progress progress;
    private final Trouble trouble;

    BlockingCalls(Progress progress, Trouble trouble) {
        this.progress = progress;
        this.trouble = trouble;
    }

    /** Runs it on a thread of its own, which the program cannot interrupt. An {@link Error} there ends the job. */
    public <T> T run(Work<T> work) throws IOException {
        FutureTask<T> task = new FutureTask<>(work::run);
        HelperThread helper = new HelperThread("verba-blocking-call", (_, error) -> trouble.broken(error), task);
        helper.start();
        try {
            progress.awaitExternal(task::isDone);
        } finally {
            helper.cancel();
        }
        if (task.state() == Future.State.SUCCESS) {
            return task.resultNow();
        }
        Throwable cause = task.exceptionNow();
        if (cause instanceof Error) {
            trouble.broken(cause);
        }
        if (cause instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        throw cause instanceof IOException failure ? failure : new IOException(cause);
    }
}
