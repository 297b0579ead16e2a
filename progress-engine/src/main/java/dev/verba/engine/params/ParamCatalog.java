package dev.verba.engine.params;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Lists the parameters of one part of the library. Found with {@link PlugIns}. */
public interface ParamCatalog {
    List<Param<?>> parameters();

    /** {@return the parameters of every catalog on the class path, by name} */
    static SortedMap<String, Param<?>> declared() {
        SortedMap<String, Param<?>> declared = new TreeMap<>();
        for (ParamCatalog catalog : PlugIns.load(ParamCatalog.class)) {
            for (Param<?> param : catalog.parameters()) {
                Param<?> earlier = declared.put(param.name(), param);
                if (earlier != null && !earlier.equals(param)) {
                    throw new IllegalStateException("The parameter " + param.name() + " is declared twice.");
                }
            }
        }
        return declared;
    }
}
