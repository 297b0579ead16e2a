package dev.verba.engine.onesided;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import java.util.List;

/** The parameters of windows. */
public final class OneSidedParams implements ParamCatalog {
    @Override
    public List<Param<?>> parameters() {
        return List.of(Server.PROGRESS_THREAD);
    }
}
