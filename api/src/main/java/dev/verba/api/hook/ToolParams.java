package dev.verba.api.hook;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import java.util.List;

/** The choice of tools, and their parameters, which they read through {@code mpi.ToolInfo}. */
public final class ToolParams implements ParamCatalog {
    public static final Param<String> TOOLS = Param.text(
            "mpi_tools",
            "",
            "names of tools on the class path, separated by commas",
            "Tools that see every MPI call, the outermost first.");

    public static final Param<String> FOLDER = Param.text(
            "mpi_tools_dir", "", "a folder", "Where tools write their files. Empty means the working folder.");

    private static final Param<Long> TRACE_LIMIT = Param.bytes(
            "mpi_trace_limit",
            "512m",
            1 << 10,
            1L << 40,
            "Size of the trace tool's file at which recording stops. Viewers struggle with larger ones.");

    @Override
    public List<Param<?>> parameters() {
        return List.of(TOOLS, FOLDER, TRACE_LIMIT);
    }
}
