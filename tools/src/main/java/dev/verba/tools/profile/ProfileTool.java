package dev.verba.tools.profile;

import mpi.tool.Call;
import mpi.tool.Completion;
import mpi.tool.Tool;
import mpi.tool.ToolContext;
import org.jspecify.annotations.Nullable;

/** Adds up calls, bytes and time on each rank, and reports them for the job at its end. */
public final class ProfileTool implements Tool {
    private @Nullable ToolContext context;
    private volatile @Nullable Profiler profiler;

    @Override
    public String name() {
        return "profile";
    }

    @Override
    public void start(ToolContext given) {
        if (given.rank() == 0) {
            ProfileReport.checkFolder(given);
        }
        context = given;
    }

    @Override
    public @Nullable Object intercept(Call call) {
        Profiler running = profiler;
        if (running != null) {
            return running.intercept(call);
        }
        Object result = call.proceed();
        // The clock starts when Init returns, after whatever later tools do to start.
        begin();
        return result;
    }

    private synchronized void begin() {
        if (context != null && profiler == null) {
            profiler = new Profiler();
        }
    }

    @Override
    public void completed(Completion completion) {
        Profiler running = profiler;
        if (running != null) {
            running.completed(completion);
        }
    }

    @Override
    public void finish() {
        begin();
        Profiler running = profiler;
        if (context != null && running != null) {
            ProfileReport.gatherAndShow(context, running.finish());
        }
    }
}
