package dev.verba.datatype.memory;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What a transport may know of a place in a user's buffer. */
public interface UserMemory {
    /**
     * {@return the address of the remaining bytes if they lie in one off-heap block in native order, else 0} The program may
     * be able to free them: see {@link Lease}.
     */
    long rawAddress();

    /** {@return the user's off-heap buffer or segment, or null for the heap and for the library's own memory} */
    @Nullable
    Object owner();

    /** {@return the owner's scope, or null if there is no owner} It may allocate. */
    MemorySegment.@Nullable Scope scope();
}
