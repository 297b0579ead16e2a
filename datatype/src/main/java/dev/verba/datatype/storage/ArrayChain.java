package dev.verba.datatype.storage;

import java.util.Arrays;

/** A chain of arrays that exist already. */
public final class ArrayChain extends Chain {
    private final Object[] arrays;

    /** Where each array starts, and then where the last ends. */
    private final long[] starts;

    /** Keeps {@code arrays}, whose elements are primitive arrays. */
    public ArrayChain(Object[] arrays) {
        this.arrays = arrays;
        starts = new long[arrays.length + 1];
        for (int i = 0; i < arrays.length; i++) {
            starts[i + 1] = starts[i] + bytesOf(arrays[i]);
        }
    }

    @Override
    public long bytes() {
        return starts[arrays.length];
    }

    @Override
    protected void move(boolean packing, long offset, long packed, long bytes) {
        int found = Arrays.binarySearch(starts, offset);
        long done = 0;
        for (int i = found >= 0 ? found : -found - 2; done < bytes; i++) {
            long part = Math.min(bytes - done, starts[i + 1] - offset - done);
            moveWithin(arrays[i], packing, offset + done - starts[i], packed + done, part);
            done += part;
        }
    }
}
