package dev.verba.transport.rdma;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Knows one allocation of user memory again, and sees its end, without putting that off.
 *
 * <p>The garbage collector frees direct buffers and automatic arenas, so those are held weakly. It clears a weak
 * reference before it frees the memory, so new memory at the same address is never taken for the old. A direct buffer's
 * scope is a new object each time and is soon collected; the buffer itself then stands for it.
 */
final class AllocationRef {
    private static final Class<?> OF_BUFFER =
            MemorySegment.ofArray(new byte[0]).scope().getClass();
    private static final Class<?> AUTOMATIC = Arena.ofAuto().scope().getClass();

    /** Null if it is the collector that frees the memory. */
    private final MemorySegment.@Nullable Scope closeable;

    private final WeakReference<MemorySegment.Scope> scope;

    /** The buffer or segment through which the memory was last reached. */
    private WeakReference<@Nullable Object> owner = new WeakReference<>(null);

    AllocationRef(MemorySegment.Scope scope) {
        this.closeable = OF_BUFFER.isInstance(scope) || AUTOMATIC.isInstance(scope) ? null : scope;
        this.scope = new WeakReference<>(scope);
    }

    void ownedBy(Object buffer) {
        owner = new WeakReference<>(buffer);
    }

    /** It allocates nothing. */
    boolean isOfOwner(Object buffer) {
        return owner.refersTo(buffer) && !isOver();
    }

    boolean isOf(MemorySegment.Scope living) {
        MemorySegment.Scope own = scope.get();
        if (own == null && owner.get() instanceof Buffer buffer) {
            own = MemorySegment.ofBuffer(buffer).scope();
        }
        return living.equals(own);
    }

    /** This is asked often, and a {@code get} would save the referent from a concurrent collection each time. */
    boolean isOver() {
        return closeable != null ? !closeable.isAlive() : scope.refersTo(null) && owner.refersTo(null);
    }
}
