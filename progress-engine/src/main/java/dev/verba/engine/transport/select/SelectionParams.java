package dev.verba.engine.transport.select;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import dev.verba.engine.transport.connect.Interfaces;
import dev.verba.engine.transport.connect.KeepAlive;
import dev.verba.engine.transport.connect.PortRange;
import java.util.ArrayList;
import java.util.List;

/** Lists the parameters of the choice of transports and of link set-up. */
public final class SelectionParams implements ParamCatalog {
    /** For {@link java.util.ServiceLoader}. */
    public SelectionParams() {}

    @Override
    public List<Param<?>> parameters() {
        List<Param<?>> all = new ArrayList<>(List.of(
                new Transports(Transports.installed()).btl(),
                ChoiceLog.VERBOSE,
                Interfaces.INCLUDE,
                Interfaces.EXCLUDE,
                KeepAlive.TIMEOUT));
        all.addAll(PortRange.PARAMS);
        return all;
    }
}
