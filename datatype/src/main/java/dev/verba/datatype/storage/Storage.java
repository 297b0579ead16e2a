package dev.verba.datatype.storage;

/**
 * The copy loops of one kind of memory. Stateless: each call names the memory by a base object and a byte offset, and
 * the packed side by an address. The caller has checked all bounds.
 *
 * <p>Each subclass has its own loops, so that the JIT compiles each for one kind only.
 */
abstract class Storage {
    abstract void pack(Object base, long offset, long packed, long bytes);

    abstract void unpack(Object base, long offset, long packed, long bytes);

    /** Packs {@code count} blocks, which lie {@code stride} apart in memory and {@code packedStride} when packed. */
    void packBlocks(Object base, long offset, long stride, long packed, long packedStride, long blockBytes, int count) {
        for (int i = 0; i < count; i++) {
            pack(base, offset + i * stride, packed + i * packedStride, blockBytes);
        }
    }

    void unpackBlocks(
            Object base, long offset, long stride, long packed, long packedStride, long blockBytes, int count) {
        for (int i = 0; i < count; i++) {
            unpack(base, offset + i * stride, packed + i * packedStride, blockBytes);
        }
    }

    /** Packs each block i of {@code [from, to)}, from {@code offset + offsets[i]} to {@code packed + starts[i]}. */
    void packList(Object base, long offset, long[] offsets, long packed, long[] starts, int from, int to) {
        for (int i = from; i < to; i++) {
            pack(base, offset + offsets[i], packed + starts[i], starts[i + 1] - starts[i]);
        }
    }

    void unpackList(Object base, long offset, long[] offsets, long packed, long[] starts, int from, int to) {
        for (int i = from; i < to; i++) {
            unpack(base, offset + offsets[i], packed + starts[i], starts[i + 1] - starts[i]);
        }
    }
}
