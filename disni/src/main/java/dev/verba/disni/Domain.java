package dev.verba.disni;

import com.ibm.disni.verbs.IbvPd;
import dev.verba.transport.rdma.verbs.ManagedDevice;
import dev.verba.transport.rdma.verbs.MemoryRegion;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A protection domain. */
final class Domain extends IbvPd {
    final Context device;
    final ProtectionDomain domain;
    final ReferenceCount lifetime;

    private final Set<DisniMemoryRegion> registered;
    private final AtomicLong deregistrations = new AtomicLong();

    private Domain(Context device, ProtectionDomain domain, Set<DisniMemoryRegion> registered) throws IOException {
        super(device);
        this.device = device;
        this.domain = domain;
        this.registered = registered;
        lifetime = new ReferenceCount("protection domain", domain::close, List.of());
        handle = ManagedDevice.handleOf(domain);
    }

    /** @param registered where its regions are kept reachable */
    static Domain create(Context context, Set<DisniMemoryRegion> registered) throws IOException {
        try {
            return new Domain(context, context.device().allocateDomain(), registered);
        } catch (VerbsException e) {
            throw Failures.cannot("allocate a protection domain", e);
        }
    }

    DisniMemoryRegion register(@Nullable ByteBuffer buffer, long address, int bytes, int access) throws IOException {
        checkOpen();
        try {
            MemoryRegion pinned =
                    ReferenceCount.makeChild(List.of(lifetime), () -> domain.register(address, bytes, access));
            DisniMemoryRegion region = new DisniMemoryRegion(this, pinned, buffer, address, bytes, access);
            registered.add(region);
            return region;
        } catch (VerbsException e) {
            throw Failures.cannotPin("register " + bytes + " bytes at 0x" + Long.toHexString(address), e);
        }
    }

    void forget(DisniMemoryRegion region) {
        deregistrations.incrementAndGet();
        registered.remove(region);
    }

    /** {@return a count that changes before the memory of any of its regions may be freed} */
    long deregistrations() {
        return deregistrations.get();
    }

    void checkOpen() throws IOException {
        lifetime.check(isOpen);
    }

    void destroy() throws IOException {
        close();
        lifetime.destroy();
    }
}
