package dev.verba.tools.trace;

import mpi.tool.Call;
import mpi.tool.Completion;
import mpi.tool.Tool;
import mpi.tool.ToolContext;
import org.jspecify.annotations.Nullable;

/** Writes every call to one timeline for the job, with an arrow for each message. */
public final class TraceTool implements Tool {
    private volatile long latestCallNanos;
    private volatile @Nullable Tracer tracer;

    @Override
    public String name() {
        return "trace";
    }

    @Override
    public void start(ToolContext context) {
        tracer = new Tracer(context, latestCallNanos);
    }

    @Override
    public @Nullable Object intercept(Call call) {
        Tracer running = tracer;
        if (running != null) {
            return running.intercept(call);
        }
        long begin = System.nanoTime();
        latestCallNanos = begin;
        Object result = call.proceed();
        running = tracer;
        if (running != null) {
            running.addInit(call, begin);
        }
        return result;
    }

    @Override
    public void completed(Completion completion) {
        Tracer running = tracer;
        if (running != null) {
            running.completed(completion);
        }
    }

    @Override
    public void finish() {
        Tracer running = tracer;
        if (running != null) {
            running.finish();
        }
    }

    @Override
    public void aborted() {
        Tracer running = tracer;
        if (running != null) {
            running.aborted();
        }
    }
}
