package dev.verba.engine.params;

import java.util.List;

/** Lists the parameters of one part of the library. Found with {@link java.util.ServiceLoader}. */
public interface ParamCatalog {
    List<Param<?>> parameters();
}
