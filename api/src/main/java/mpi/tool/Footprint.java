package mpi.tool;

import org.jspecify.annotations.Nullable;

/** The memory that a transfer's data covers. It keeps the buffer reachable. Any thread may use it. */
public interface Footprint {
    /** {@return the array that it lies in, or null if it is off the heap} */
    @Nullable
    Object home();

    /** {@return the address of its lowest byte, or that byte's offset in its {@link #home}} */
    long low();

    /** {@return the place after its highest byte} */
    long high();

    /**
     * {@return whether some byte of data belongs to both} Gaps do not count. Of data in more than 262,144 pieces, only
     * that many are compared.
     *
     * @param other one from the same library
     */
    boolean overlaps(Footprint other);

    /** {@return a checksum of what the memory holds now, or -1 if its arena is closed or confined to another thread} */
    long checksum();
}
