package dev.verba.tests.process.host;

import mpi.tool.Call;
import mpi.tool.Tool;

/** Drops every {@code sendRecv}, to show that a program's own check can fail. */
public final class LossyTool implements Tool {
    @Override
    public String name() {
        return "lossy";
    }

    @Override
    public Object intercept(Call call) {
        return call.operation().equals("MPI_Sendrecv") ? null : call.proceed();
    }
}
