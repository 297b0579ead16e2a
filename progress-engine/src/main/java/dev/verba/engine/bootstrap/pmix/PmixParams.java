package dev.verba.engine.bootstrap.pmix;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import java.util.List;

/** Lists the parameters of joining a job. */
public final class PmixParams implements ParamCatalog {
    /** For {@link java.util.ServiceLoader}. */
    public PmixParams() {}

    @Override
    public List<Param<?>> parameters() {
        return List.of(PmixLibrary.PATH);
    }
}
