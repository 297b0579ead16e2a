package dev.verba.api.tooling;

import dev.verba.api.hook.ToolParams;
import dev.verba.engine.params.PlugIns;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import mpi.tool.Tool;

/** Turns the names that the user gave into new tools. */
final class ToolChoice {
    private ToolChoice() {}

    /**
     * {@return the named tools, each once} Of two with one name, the first on the class path counts.
     *
     * @throws IllegalArgumentException with a message for the user, if one cannot be had
     */
    static List<Tool> named(String names) {
        SortedMap<String, Tool> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        try {
            for (Tool tool : PlugIns.load(Tool.class, Thread.currentThread().getContextClassLoader())) {
                known.putIfAbsent(tool.name(), tool);
            }
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new IllegalArgumentException(
                    "A tool on the class path cannot be loaded: " + e.getMessage()
                            + (e.getCause() == null ? "" : " (" + e.getCause() + ")")
                            + ". Mend it, or take it off the class path.",
                    e);
        }
        Set<Tool> chosen = new LinkedHashSet<>();
        for (String name : names.split("[,\\s]", -1)) {
            Tool tool = known.get(name);
            if (tool != null) {
                chosen.add(tool);
            } else if (!name.isEmpty()) {
                throw new IllegalArgumentException("The parameter " + ToolParams.TOOLS.name() + " names \"" + name
                        + "\", but the tools on the class path are " + known.keySet()
                        + ". A tool's jar lists its class in META-INF/services/" + Tool.class.getName() + ".");
            }
        }
        return List.copyOf(chosen);
    }
}
