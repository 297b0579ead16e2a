package dev.verba.datatype.storage;

/** A {@link Chain}, which finds its own arrays. */
final class ChainStorage extends Storage {
    static final Storage INSTANCE = new ChainStorage();

    @Override
    void pack(Object base, long offset, long packed, long bytes) {
        ((Chain) base).move(true, offset, packed, bytes);
    }

    @Override
    void unpack(Object base, long offset, long packed, long bytes) {
        ((Chain) base).move(false, offset, packed, bytes);
    }
}
