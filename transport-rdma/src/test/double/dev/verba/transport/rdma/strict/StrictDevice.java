package dev.verba.transport.rdma.strict;

import dev.verba.transport.rdma.verbs.CompletionQueue;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.Gid;
import dev.verba.transport.rdma.verbs.PortSite;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.VerbsException;

final class StrictDevice implements Device {
    final Adapter adapter;
    int children;
    private final Host host;

    StrictDevice(Adapter adapter) {
        this.adapter = adapter;
        host = adapter.host;
        host.open.add(this);
    }

    @Override
    public Attributes attributes() throws VerbsException {
        host.enter("ibv_query_device");
        return adapter.attributes;
    }

    @Override
    public int maxQueuePairs() throws VerbsException {
        host.enter("ibv_query_device");
        return adapter.chip.maxQueuePairs;
    }

    @Override
    public Port port(int port) throws VerbsException {
        host.enter("ibv_query_port");
        host.fabric.require(port == 1, "ibv_query_port", "no such port");
        return new Port(
                adapter.state,
                adapter.profile.ethernet,
                adapter.lid,
                adapter.needsGlobalRoute,
                adapter.mtuBytes,
                adapter.maxMessageBytes,
                adapter.gids.size(),
                adapter.pkeys.size());
    }

    @Override
    public Gid gid(int port, int index) {
        return host.faults.strike("ibv_query_gid") ? null : adapter.gids.get(index);
    }

    @Override
    public PortSite site(int port) {
        return adapter.site;
    }

    @Override
    public long rnrNaks(int port) {
        synchronized (host.fabric) {
            return adapter.rnrNaks;
        }
    }

    @Override
    public int pkey(int port, int index) throws VerbsException {
        host.enter("ibv_query_pkey");
        return adapter.pkeys.get(index);
    }

    @Override
    public ProtectionDomain allocateDomain() throws VerbsException {
        synchronized (host.fabric) {
            host.enter("ibv_alloc_pd");
            return new StrictDomain(this);
        }
    }

    @Override
    public CompletionQueue createCompletionQueue(int entries) throws VerbsException {
        synchronized (host.fabric) {
            host.enter("ibv_create_cq");
            host.fabric.require(
                    entries > 0 && entries <= adapter.attributes.maxCompletions(), "ibv_create_cq", "over max_cqe");
            return new StrictCompletionQueue(this, entries);
        }
    }

    @Override
    public Event pollEvent() {
        synchronized (host.fabric) {
            return host.faults.strike("ibv_get_async_event") ? null : adapter.events.poll();
        }
    }

    @Override
    public void close() {
        synchronized (host.fabric) {
            host.closing(this, children > 0);
        }
    }
}
