package dev.verba.transport.rdma;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.verbs.NativeVerbs;
import dev.verba.transport.rdma.verbs.Verbs;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Offers the {@code rdma} transport. */
public final class RdmaProvider implements TransportProvider, ParamCatalog {
    static final String NAME = "rdma";

    private static final String KERNEL_DEVICES = "/sys/class/infiniband";

    private final @Nullable Verbs substitute;

    public RdmaProvider() {
        substitute = null;
    }

    /** Runs the transport on something other than libibverbs. */
    public RdmaProvider(Verbs substitute) {
        this.substitute = substitute;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> aliases() {
        return List.of("openib");
    }

    @Override
    public int priority() {
        return 200;
    }

    @Override
    public List<Param<?>> parameters() {
        return RdmaParams.ALL;
    }

    @Override
    public List<String> probe(Params params) throws TransportUnavailableException {
        Verbs verbs = verbs();
        List<String> lines = new ArrayList<>();
        for (LocalPort port : new PortFinder(verbs, params).find(0)) {
            lines.add(port.describe() + ", " + port.site().describe());
        }
        lines.add(MemoryBudget.within(verbs.lockedMemoryLimit(), params).describe());
        return lines;
    }

    @Override
    public List<String> diagnose(Params params) {
        try {
            return Diagnosis.of(verbs(), params);
        } catch (TransportUnavailableException e) {
            return Diagnosis.withoutVerbs(e, NativeVerbs.limitOfThisProcess(), params);
        }
    }

    @Override
    public SocketTransport open(TransportContext context) throws TransportUnavailableException {
        return RdmaTransport.open(verbs(), context);
    }

    private Verbs verbs() throws TransportUnavailableException {
        if (substitute != null) {
            return substitute;
        }
        // Every rank asks, and on most hosts the answer is no: give it before linking any native call.
        String[] devices = new File(KERNEL_DEVICES).list();
        if (devices == null || devices.length == 0) {
            throw TransportUnavailableException.absent("this host has no RDMA device (none in " + KERNEL_DEVICES + ")");
        }
        try {
            return new NativeVerbs();
        } catch (IllegalArgumentException e) {
            throw TransportUnavailableException.absent("the device " + devices[0] + " needs " + NativeVerbs.LIBRARY
                    + ", which cannot be loaded; install rdma-core (on Debian, libibverbs1 and ibverbs-providers)");
        }
    }
}
