package dev.verba.engine.transport.select;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import dev.verba.engine.params.PlugIns;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.TransportUnavailableException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The transports that this process has providers for. */
public final class Transports {
    private final List<TransportProvider> bestFirst = new ArrayList<>();

    /** Of providers with one name, the first counts. */
    Transports(Iterable<? extends TransportProvider> providers) {
        for (TransportProvider provider : providers) {
            if (named(provider.name()) == null) {
                bestFirst.add(provider);
            }
        }
        bestFirst.sort(Transports::compare);
    }

    private static int compare(TransportProvider a, TransportProvider b) {
        int order = Integer.compare(b.priority(), a.priority());
        return order != 0 ? order : a.name().compareTo(b.name());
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
        TransportProvider provider = new Transports(installed()).named(name);
        return provider == null ? List.of() : provider.diagnose(params);
    }

    List<Availability> probeEach(Params params) {
        Btl btl = params.get(btl());
        List<Availability> all = new ArrayList<>();
        all.add(new Availability(Btl.SELF, true, true, List.of("a rank's messages to itself")));
        for (TransportProvider provider : bestFirst) {
            String name = provider.name();
            try {
                all.add(new Availability(name, btl.allows(name), true, provider.probe(params)));
            } catch (TransportUnavailableException e) {
                all.add(new Availability(
                        name, btl.allows(name), false, List.of(Verdict.of(e).reason())));
            }
        }
        return all;
    }

    Param<Btl> btl() {
        return Btl.param(bestFirst);
    }

    List<TransportProvider> bestFirst() {
        return bestFirst;
    }

    /** {@return the best host-local provider that is allowed, or else the best that is not, if there is any} */
    @Nullable
    TransportProvider hostLocal(Btl btl) {
        TransportProvider best = null;
        for (TransportProvider provider : bestFirst) {
            if (provider.isHostLocal() && btl.allows(provider.name())) {
                return provider;
            }
            if (provider.isHostLocal() && best == null) {
                best = provider;
            }
        }
        return best;
    }

    @Nullable
    TransportProvider named(String name) {
        for (TransportProvider provider : bestFirst) {
            if (provider.name().equals(name)) {
                return provider;
            }
        }
        return null;
    }
}
