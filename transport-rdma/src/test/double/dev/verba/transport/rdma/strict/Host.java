package dev.verba.transport.rdma.strict;

import dev.verba.engine.os.Errno;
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

    /** Shared receive buffers that went with a destroyed queue pair, and that nobody will post again. */
    public int sharedBuffersLost;

    public final Faults faults = new Faults();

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

    public Adapter adapter(String name) {
        return adapters.get(name);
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

    /** The owner has freed this memory. Registrations of it keep the old pages, whatever comes to that address later. */
    public void unmap(long address, long bytes) {
        for (StrictDomain.Region region : opened(StrictDomain.Region.class)) {
            region.stale |= region.address < address + bytes && address < region.address + region.bytes;
        }
    }

    void enter(String call) throws VerbsException {
        if (faults.strike(call)) {
            throw new VerbsException(call, Faults.EIO, "Input/output error");
        }
    }

    /** Every registration counts against the limit, even of the same pages, and so do the device's queues. */
    void pin(String call, long bytes) throws VerbsException {
        if (lockedMemoryLimit == 0) {
            throw new VerbsException(call, Errno.EPERM, "Operation not permitted");
        }
        if (pinnedBytes + pinnedElsewhereBytes + bytes > lockedMemoryLimit) {
            throw new VerbsException(call, Errno.ENOMEM, "Cannot allocate memory");
        }
        pinnedBytes += bytes;
    }

    /** {@return what a queue takes} As on a ConnectX, that is a power of two, and at least a page. */
    static long queueBytes(int entries, int entryBytes) {
        return entries == 0 ? 0 : Math.max(4096, Long.highestOneBit(2L * entries * entryBytes - 1));
    }

    void closing(Object closed, boolean stillNeeded) {
        if (!open.remove(closed) || stillNeeded) {
            fabric.note(closed.getClass().getSimpleName() + " closed twice, or before what was made from it");
        }
    }

    @Override
    public List<String> deviceNames() throws VerbsException {
        enter("ibv_get_device_list");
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
