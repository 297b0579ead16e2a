package dev.verba.datatype;

import dev.verba.datatype.kernel.Kernel;
import dev.verba.datatype.storage.Staging;
import dev.verba.datatype.storage.StorageKind;
import java.lang.ref.Reference;

/** Runs a kernel straight on contiguous memory, and through the staging area on any other. */
@SuppressWarnings("ReachabilityFenceUsage") // kernels cannot throw
final class KernelReduction implements Reduction {
    private final Kernel kernel;
    private final int unitBytes;
    private final int stagedBytes;

    KernelReduction(Kernel kernel, int unitBytes) {
        this.kernel = kernel;
        this.unitBytes = unitBytes;
        stagedBytes = Staging.BYTES - Staging.BYTES % unitBytes;
    }

    @Override
    public int unitBytes() {
        return unitBytes;
    }

    @Override
    public boolean isCommutative() {
        return true;
    }

    @Override
    public void combine(long incoming, boolean incomingIsLeft, Cursor local, Cursor target, long bytes) {
        local.require(bytes);
        target.require(bytes);
        if (!local.isAlive() || !target.isAlive() || tryInOnePiece(incoming, local, target, bytes)) {
            local.advance(bytes);
            target.advance(bytes);
        } else {
            combineStaged(incoming, local, target, bytes);
        }
        // The kernels know only addresses, which keep no direct buffer alive.
        Reference.reachabilityFence(local);
        Reference.reachabilityFence(target);
    }

    private boolean tryInOnePiece(long incoming, Cursor local, Cursor target, long bytes) {
        if (!local.isContiguous(bytes) || !target.isContiguous(bytes)) {
            return false;
        }
        if (local.memory.kind() == StorageKind.NATIVE && target.memory.kind() == StorageKind.NATIVE) {
            kernel.combine(incoming, local.offset(), target.offset(), bytes);
            return true;
        }
        return kernel.tryCombineArrays(incoming, local.memory, local.offset(), target.memory, target.offset(), bytes);
    }

    private void combineStaged(long incoming, Cursor local, Cursor target, long bytes) {
        try (Staging area = Staging.take()) {
            combineThrough(area.address(), incoming, local, target, bytes);
        }
    }

    private void combineThrough(long staging, long incoming, Cursor local, Cursor target, long bytes) {
        for (long done = 0; done < bytes; done += stagedBytes) {
            long part = Math.min(bytes - done, stagedBytes);
            long from = local.addressOfNext(part);
            if (from == 0) {
                from = staging;
                local.pack(staging, part);
            } else {
                local.advance(part);
            }
            long to = target.addressOfNext(part);
            if (!local.isAlive()) {
                target.advance(part);
            } else if (to == 0) {
                kernel.combine(incoming + done, from, staging, part);
                target.unpack(staging, part);
            } else {
                kernel.combine(incoming + done, from, to, part);
                target.advance(part);
            }
        }
    }
}
