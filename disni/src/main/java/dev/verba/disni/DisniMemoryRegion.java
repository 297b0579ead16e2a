package dev.verba.disni;

import com.ibm.disni.verbs.IbvMr;
import dev.verba.transport.rdma.verbs.ManagedDevice;
import dev.verba.transport.rdma.verbs.MemoryRegion;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A memory region. It keeps its buffer, if it has one, until it is deregistered and no longer. */
final class DisniMemoryRegion extends IbvMr {
    private final Domain domain;
    private final ReferenceCount lifetime;

    @SuppressWarnings("UnusedVariable") // Being reachable is its use.
    private @Nullable ByteBuffer buffer;

    DisniMemoryRegion(
            Domain domain, MemoryRegion pinned, @Nullable ByteBuffer buffer, long address, int bytes, int access)
            throws IOException {
        super(
                domain.device,
                address,
                bytes,
                access,
                pinned.localKey(),
                pinned.remoteKey(),
                ManagedDevice.handleOf(pinned));
        this.domain = domain;
        this.buffer = buffer;
        lifetime = new ReferenceCount("memory region", pinned::close, List.of(domain.lifetime));
    }

    void checkOpen() throws IOException {
        lifetime.check(isOpen);
    }

    void destroy() throws IOException {
        close();
        lifetime.destroy();
        domain.forget(this);
        buffer = null;
    }
}
