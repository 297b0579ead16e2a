package dev.verba.api.hook;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import java.util.List;

/** The choice of tools, and where their files go. */
public final class ToolParams implements ParamCatalog {
    public static final Param<String> TOOLS = Param.text(
            "mpi_tools",
            "",
            "names of tools on the class path, separated by commas",
            "Tools that see every MPI call, the outermost first.");

    public static final Param<String> FOLDER = Param.text(
            "mpi_tools_dir", "", "a folder", "Where tools write their files. Empty means the working folder.");

    @Override
    public List<Param<?>> parameters() {
        return List.of(TOOLS, FOLDER);
    }
}
