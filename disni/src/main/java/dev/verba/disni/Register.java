package dev.verba.disni;

import com.ibm.disni.verbs.IbvMr;
import com.ibm.disni.verbs.SVCRegMr;
import dev.verba.transport.rdma.verbs.Ibv;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A prepared registration. Each execution makes a new region. */
final class Register extends SVCRegMr {
    private final Domain domain;
    private final long address;
    private final int bytes;
    private final int access;
    private volatile @Nullable ByteBuffer buffer;
    private volatile @Nullable IbvMr region;
    private volatile boolean valid = true;

    Register(Domain domain, @Nullable ByteBuffer buffer, long address, int bytes, int access) throws IOException {
        domain.checkOpen();
        if (bytes < 0) {
            throw new IOException("Cannot register " + bytes + " bytes. A region holds less than 2 GiB.");
        }
        if ((access & Ibv.IBV_ACCESS_ON_DEMAND) != 0) {
            throw new IOException("On-demand paging is not supported. Register without IBV_ACCESS_ON_DEMAND.");
        }
        this.domain = domain;
        this.buffer = buffer;
        this.address = address;
        this.bytes = bytes;
        this.access = access;
    }

    static long addressOf(ByteBuffer buffer) throws IOException {
        try {
            return Addresses.getAddress(buffer);
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public SVCRegMr execute() throws IOException {
        ByteBuffer kept = buffer; // Read first: free clears it only after the call has become invalid.
        Failures.checkValid(valid);
        region = domain.register(kept, kept == null ? address : addressOf(kept), bytes, access);
        return this;
    }

    /** It works after {@link #free} too. */
    @Override
    public @Nullable IbvMr getMr() {
        return region;
    }

    @Override
    public boolean isValid() {
        return valid;
    }

    @Override
    public SVCRegMr free() {
        valid = false;
        buffer = null;
        return this;
    }
}
