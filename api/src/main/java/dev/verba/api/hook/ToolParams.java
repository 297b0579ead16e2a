package dev.verba.api.hook;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.TreeMap;

/** The choice of tools. */
public final class ToolParams implements ParamCatalog {
    static final Param<String> TOOLS = Param.text(
            "mpi_tools",
            "",
            "names of tools on the class path, separated by commas",
            "Tools that see every MPI call, the outermost first.");

    @Override
    public List<Param<?>> parameters() {
        return List.of(TOOLS);
    }

    /** {@return the named tools} Throws {@link IllegalArgumentException}, with a message for the user, if one is missing. */
    static List<Tool> find(String names) {
        if (names.isBlank()) {
            return List.of();
        }
        SortedMap<String, Tool> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        ServiceLoader.load(Tool.class).forEach(tool -> known.put(tool.name(), tool));
        List<Tool> chosen = new ArrayList<>();
        for (String name : names.split(",", -1)) {
            Tool tool = known.get(name.strip());
            if (tool == null) {
                throw new IllegalArgumentException("The parameter " + TOOLS.name() + " names \"" + name.strip()
                        + "\", but the tools on the class path are " + known.keySet() + ".");
            }
            chosen.add(tool);
        }
        return List.copyOf(chosen);
    }
}
