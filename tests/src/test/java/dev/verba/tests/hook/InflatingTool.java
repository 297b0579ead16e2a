package dev.verba.tests.hook;

import mpi.Comm;
import mpi.tool.Call;
import mpi.tool.Tool;

/** Replaces {@code getSize} by MPI calls of its own, which claim 100 more ranks. */
public final class InflatingTool implements Tool {
    @Override
    public String name() {
        return "inflating";
    }

    @Override
    public Object intercept(Call call) {
        if (call.operation().equals("MPI_Comm_size") && call.target() instanceof Comm comm) {
            comm.barrier();
            return comm.getSize() + 100;
        }
        return call.proceed();
    }
}
