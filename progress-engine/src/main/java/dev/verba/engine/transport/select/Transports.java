package dev.verba.engine.transport.select;

import dev.verba.engine.params.Params;
import dev.verba.engine.params.PlugIns;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.TransportUnavailableException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The transports that this process has providers for. */
public final class Transports {
    private final Map<String, TransportProvider> providers = new HashMap<>();

    Transports(Iterable<? extends TransportProvider> providers) {
        for (TransportProvider provider : providers) {
            this.providers.putIfAbsent(provider.name(), provider);
        }
    }

    static Iterable<TransportProvider> installed() {
        return PlugIns.load(TransportProvider.class);
    }

    /** {@return how every transport stands in this process, best first} */
    public static List<Availability> probeAll(Params params) {
        return new Transports(installed()).probeEach(params);
    }

    /** {@return what the transport of this name finds out about the host, if anything} */
    public static List<String> diagnose(String name, Params params) {
        TransportProvider provider = new Transports(installed()).providers.get(name);
        return provider == null ? List.of() : provider.diagnose(params);
    }

    List<Availability> probeEach(Params params) {
        List<Availability> all = new ArrayList<>();
        for (String name : Btl.ALL) {
            all.add(probe(name, params));
        }
        return all;
    }

    Availability probe(String name, Params params) {
        boolean allowed = params.get(Btl.PARAM).allows(name);
        try {
            List<String> details = name.equals(Btl.SELF)
                    ? List.of("a rank's messages to itself")
                    : provider(name).probe(params);
            return new Availability(name, allowed, true, details);
        } catch (TransportUnavailableException e) {
            return new Availability(name, allowed, false, List.of(Verdict.of(e).reason()));
        }
    }

    TransportProvider provider(String name) throws TransportUnavailableException {
        TransportProvider provider = providers.get(name);
        if (provider == null) {
            throw TransportUnavailableException.absent("verba-transport-" + name + " is not on the class path");
        }
        return provider;
    }
}
