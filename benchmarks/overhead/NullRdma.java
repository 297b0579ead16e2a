package overhead;

import dev.verba.engine.params.Params;
import dev.verba.engine.transport.Transport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.RdmaProvider;
import java.util.List;

/**
 * The RDMA transport on {@link NullVerbs}, for one job of two ranks that are threads. It takes the place of the real
 * provider when it comes first on the class path.
 */
public final class NullRdma implements TransportProvider {
    private static final List<NullVerbs> CARDS = linkedCards();

    private static List<NullVerbs> linkedCards() {
        NullVerbs first = new NullVerbs();
        first.peer = new NullVerbs();
        first.peer.peer = first;
        return List.of(first, first.peer);
    }

    @Override
    public String name() {
        return "rdma";
    }

    @Override
    public int priority() {
        return new RdmaProvider().priority();
    }

    @Override
    public List<String> probe(Params params) {
        return List.of("null verbs");
    }

    @Override
    public Transport open(TransportContext context) throws TransportUnavailableException {
        return new RdmaProvider(CARDS.get(context.bootstrap().rank())).open(context);
    }
}
