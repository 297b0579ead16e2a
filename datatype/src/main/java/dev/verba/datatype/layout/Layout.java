package dev.verba.datatype.layout;

import dev.verba.datatype.storage.BufferRegion;

/**
 * Maps the positions of a packed stream to memory. Offsets count from the stream's first byte, wherever that lies, so one
 * layout serves every displacement. Immutable, and a walk keeps no state: any range is found by descending.
 */
public abstract sealed class Layout permits ByteRun, Repeat, Sequence {
    /** The bytes of data. */
    final long size;

    private final boolean ascending;

    Layout(long size, boolean ascending) {
        this.size = size;
        this.ascending = ascending;
    }

    /** {@return whether each byte of the stream lies after the one before} */
    public boolean isAscending() {
        return ascending;
    }

    /** {@return the offset just past the stream's last byte} */
    long reach() {
        return size == 0 ? 0 : offsetOf(size - 1) + 1;
    }

    /** {@return contiguous bytes} */
    public static Layout run(long bytes) {
        return new ByteRun(bytes);
    }

    /** {@return {@code count} copies of this, {@code stride} bytes apart, in the flattest form} */
    public Layout repeated(long count, long stride) {
        if (count == 1) {
            return this;
        }
        if (count == 0 || size == 0 || (isRun() && stride == size)) {
            return new ByteRun(count * size);
        }
        if (this instanceof Repeat inner && inner.continuesAt(stride)) {
            return new Repeat(count * inner.count, inner.stride, inner.item);
        }
        return new Repeat(count, stride, this);
    }

    public boolean isRun() {
        return this instanceof ByteRun;
    }

    /** {@return where the stream's byte at {@code position} lies} */
    public abstract long offsetOf(long position);

    /** {@return how many bytes are left of the block that holds {@code position}} */
    public abstract long runFrom(long position);

    /** Packs or unpacks {@code bytes} of the stream from position {@code from}; the layout lies at {@code offset}. */
    public abstract void move(BufferRegion memory, boolean packing, long offset, long from, long packed, long bytes);

    /** Moves {@code count} whole copies block by block: the first block of each copy, then the second, and so on. */
    abstract void moveAcross(
            BufferRegion memory, boolean packing, long offset, long stride, long packed, long packedStride, int count);

    /** {@return whether the two are known to be alike, by a test that takes constant time} */
    @SuppressWarnings("ReferenceEquality")
    boolean isLike(Layout other) {
        if (this == other || (isRun() && other.isRun())) {
            return size == other.size;
        }
        return this instanceof Repeat a
                && other instanceof Repeat b
                && a.size == b.size
                && a.count == b.count
                && a.stride == b.stride
                && (a.item == b.item || (a.item.isRun() && b.item.isRun()));
    }
}
