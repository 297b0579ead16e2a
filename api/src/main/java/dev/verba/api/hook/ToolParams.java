package dev.verba.api.hook;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import dev.verba.engine.params.ParamException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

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

    private static final String KEY = "tools";

    /** A fence must follow. */
    public static void publish(Bootstrap job, String names) {
        if (job.rank() == 0) {
            job.put(KEY, names.getBytes(StandardCharsets.UTF_8));
        }
    }

    /** Throws unless this rank has rank 0's tools. Tools communicate, and would wait for ever for a rank without them. */
    public static void requireSame(Bootstrap job, String names) {
        if (job.rank() == 0) {
            return; // If it is alone there has been no fence.
        }
        String first = new String(Objects.requireNonNull(job.get(0, KEY)), StandardCharsets.UTF_8);
        if (!first.replace(" ", "").equalsIgnoreCase(names.replace(" ", ""))) {
            throw new ParamException(TOOLS.name() + " is \"" + names + "\" here, but \"" + first
                    + "\" on rank 0. Give every rank the same tools.");
        }
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(TOOLS, FOLDER, TRACE_LIMIT);
    }
}
