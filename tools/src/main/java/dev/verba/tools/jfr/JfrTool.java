package dev.verba.tools.jfr;

import mpi.tool.Call;
import mpi.tool.Completion;
import mpi.tool.Tool;
import mpi.tool.ToolContext;
import org.jspecify.annotations.Nullable;

/** Gives each rank a Flight Recorder file with its MPI calls beside the JVM's own events. */
public final class JfrTool implements Tool {
    /** Only this touches {@code jdk.jfr}, which a JVM that runs another tool may lack. */
    private volatile @Nullable Recorder recorder;

    @Override
    public String name() {
        return "jfr";
    }

    @Override
    public void start(ToolContext context) {
        recorder = new Recorder(context);
    }

    @Override
    public @Nullable Object intercept(Call call) {
        Recorder running = recorder;
        return running == null ? call.proceed() : running.intercept(call);
    }

    @Override
    public void completed(Completion completion) {
        Recorder running = recorder;
        if (running != null) {
            running.completed(completion);
        }
    }

    @Override
    public void finish() {
        Recorder running = recorder;
        if (running != null) {
            running.stop();
        }
    }

    @Override
    public void aborted() {
        finish();
    }
}
