package dev.verba.transport.rdma.strict;

import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.Verbs;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One process's view of its cards, with its locked memory and all that it has open. */
public final class Host implements Verbs {
    public long lockedMemoryLimit = UNLIMITED;

    /** Pinned by something other than the transport. */
    public long pinnedElsewhereBytes;

    /** The number of the call, of those that can fail, which is to fail. Counts down. */
    public int callsUntilFault = -1;

    /** What the next attempt to post a send returns, if not 0. */
    public int postErrno;

    final Fabric fabric;
    final Set<Object> open = new LinkedHashSet<>();
    long pinnedBytes;
    private final Map<String, Adapter> adapters = new LinkedHashMap<>();

    Host(Fabric fabric) {
        this.fabric = fabric;
    }

    public Adapter addAdapter(String name, Profile profile) {
        adapters.put(name, new Adapter(this, profile));
        return adapters.get(name);
    }

    public Adapter adapter() {
        return adapters.values().iterator().next();
    }

    public void removeAdapters() {
        adapters.clear();
    }

    public long pinnedBytes() {
        synchronized (fabric) {
            return pinnedBytes;
        }
    }

    /** {@return what is open of this kind} */
    public <T> List<T> opened(Class<T> kind) {
        synchronized (fabric) {
            return open.stream().filter(kind::isInstance).map(kind::cast).toList();
        }
    }

    void enter(String call) throws VerbsException {
        if (callsUntilFault >= 0 && callsUntilFault-- == 0) {
            throw new VerbsException(call, 5, "Input/output error");
        }
    }

    void closing(Object closed, boolean stillNeeded) {
        if (!open.remove(closed) || stillNeeded) {
            fabric.note(closed.getClass().getSimpleName() + " closed twice, or before what was made from it");
        }
    }

    @Override
    public List<String> deviceNames() {
        return List.copyOf(adapters.keySet());
    }

    @Override
    public Device open(String name) throws VerbsException {
        synchronized (fabric) {
            enter("ibv_open_device");
            return new StrictDevice(adapters.get(name));
        }
    }

    @Override
    public long lockedMemoryLimit() {
        return lockedMemoryLimit;
    }
}
