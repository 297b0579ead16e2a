package dev.verba.datatype.storage;

import dev.verba.datatype.memory.Lease;
import dev.verba.datatype.memory.LongCopy;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A buffer's memory, in reusable fields. Offsets are addresses for off-heap memory, and count bytes from an array's
 * start otherwise. Nothing here checks bounds. One thread at a time.
 */
public final class BufferRegion {
    /** Stands in for a base where the loops need none. */
    private static final Object NO_BASE = new Object();

    private int kind;
    /** An array, a {@link StorageView}, a {@link RowBox}, or the owner of off-heap memory. Usually the only reference, since each store costs. */
    private @Nullable Object base;

    /** Null if the memory lasts as long as its owner is reachable. */
    private @Nullable Lease lease;

    /** Outlives {@link #clear}, so that another call on the same arena allocates nothing. */
    private @Nullable Lease recentLease;

    private long origin;
    private long bytesBefore;
    private long bytesAfter;
    boolean readOnly;

    void bindArray(int kind, Object array, long origin, long arrayBytes) {
        bind(kind, array, origin, origin, arrayBytes - origin, null);
    }

    void bindNative(Object owner, MemorySegment memory, long bytesBefore) {
        Lease held = leaseOn(memory);
        int offHeap = held == null || held.owner() != null ? StorageKind.NATIVE : StorageKind.CHECKED;
        bind(offHeap, owner, memory.address(), bytesBefore, memory.byteSize(), held);
    }

    void bindView(StorageView view, long origin, long bytesBefore, long bytesAfter, @Nullable Lease lease) {
        bind(StorageKind.VIEW, view, origin, bytesBefore, bytesAfter, lease);
    }

    private void bind(int kind, Object base, long origin, long bytesBefore, long bytesAfter, @Nullable Lease lease) {
        hold(kind, base, lease);
        this.origin = origin;
        this.bytesBefore = bytesBefore;
        this.bytesAfter = bytesAfter;

        readOnly = false;
    }

    void hold(int kind, Object base, @Nullable Lease lease) {
        this.kind = kind;
        this.base = base;
        this.lease = lease;
    }

    /** {@return null unless the memory can be closed} */
    @Nullable
    Lease leaseOn(MemorySegment memory) {
        if (!Lease.isCloseable(memory.scope())) {
            return null;
        }
        recentLease = Lease.on(memory, recentLease);
        return recentLease;
    }

    void narrow(long origin, long bytes) {
        this.origin = origin;
        bytesBefore = 0;
        bytesAfter = bytes;
    }

    /** Takes the other's memory, though not its bounds, which matter only right after {@link Binder#bind}. */
    public void share(BufferRegion other) {
        kind = other.kind;
        base = other.base;
        lease = other.lease;
    }

    /** Drops the buffer. What remains is off-heap memory with no owner. */
    public void clear() {
        kind = StorageKind.NATIVE;
        base = null;
        lease = null;
    }

    public int kind() {
        return kind;
    }

    /** {@return what the kind's loops go through: the array, the view or the checked segment} */
    public Object base() {
        if (kind == StorageKind.CHECKED && lease != null) {
            return lease.checked();
        }
        return base == null ? NO_BASE : base;
    }

    /** {@return the offset of the buffer's index 0} */
    public long origin() {
        return origin;
    }

    /** {@return how many bytes before the origin a type may reach} */
    public long bytesBefore() {
        return bytesBefore;
    }

    /** {@return how many bytes from the origin on a type may reach} */
    public long bytesAfter() {
        return bytesAfter;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    public boolean isAlive() {
        return lease == null || lease.isAlive();
    }

    /** {@return null unless the program can free the memory} */
    public @Nullable Lease lease() {
        return lease;
    }

    /** {@return the scope of a user's off-heap memory, else null} */
    public MemorySegment.@Nullable Scope scope() {
        if (lease != null) {
            return lease.scope();
        }
        return kind == StorageKind.NATIVE && base != null ? scopeOf(base) : null;
    }

    /** {@return the buffer or segment that owns plain off-heap memory, else null} */
    public @Nullable Object owner() {
        return isByAddress() ? base : null;
    }

    /** {@return whether an offset is the address of bytes in native order} */
    public boolean isByAddress() {
        return kind == StorageKind.NATIVE || kind == StorageKind.CHECKED;
    }

    private boolean isOffHeap() {
        return base instanceof StorageView view ? view.memory().isNative() : isByAddress();
    }

    private static MemorySegment.Scope scopeOf(Object owner) {
        return owner instanceof Buffer buffer
                ? MemorySegment.ofBuffer(buffer).scope()
                : ((MemorySegment) owner).scope();
    }

    /** {@return whether both are bound to one array, buffer or segment} */
    @SuppressWarnings("ReferenceEquality")
    public boolean hasSameOwner(BufferRegion other) {
        if (base instanceof StorageView view && other.base instanceof StorageView otherView) {
            return view.owner() == otherView.owner();
        }
        if (kind == StorageKind.ROWS || other.kind == StorageKind.ROWS) {
            return base instanceof RowBox box ? box.sharesRowsWith(other.base) : other.hasSameOwner(this);
        }
        return base != null && base == other.base;
    }

    /** {@return whether bytes that follow each other here do so in the other too} Two boxes may cut their rows differently. */
    public boolean isLaidOutLike(BufferRegion other) {
        return (kind != StorageKind.ROWS && other.kind != StorageKind.ROWS)
                || (base instanceof RowBox box && other.base instanceof RowBox otherBox && box.isSameAs(otherBox));
    }

    /** {@return whether both are boxes of one nested array that have no element in common} */
    public boolean liesApartFrom(BufferRegion other) {
        return base instanceof RowBox box && other.base instanceof RowBox otherBox && box.liesApartFrom(otherBox);
    }

    /** {@return whether the two offsets name one byte} */
    @SuppressWarnings("ReferenceEquality")
    public boolean isSameByte(long offset, BufferRegion other, long otherOffset) {
        if (kind == StorageKind.ROWS || other.kind == StorageKind.ROWS) {
            return arrayOf(offset) == other.arrayOf(otherOffset) && placeInRow(offset) == other.placeInRow(otherOffset);
        }
        if (kind != StorageKind.VIEW && other.kind != StorageKind.VIEW) {
            return offset == otherOffset && (isByAddress() ? other.isByAddress() : base == other.base);
        }
        if (isOffHeap() != other.isOffHeap() || offset + viewStart() != otherOffset + other.viewStart()) {
            return false;
        }
        // Heap scopes are equal when their array is the same, even if a read-only view hides it.
        return isOffHeap()
                || (kind != StorageKind.BOOLEAN
                        && other.kind != StorageKind.BOOLEAN
                        && heapScope().equals(other.heapScope()));
    }

    private @Nullable Object arrayOf(long offset) {
        return base instanceof RowBox box ? box.rowOf(offset) : base;
    }

    private long placeInRow(long offset) {
        return base instanceof RowBox box ? box.placeInRow(offset) : offset;
    }

    /** {@return null off the heap; else the array, or the buffer that hides it} */
    public @Nullable Object home() {
        if (base instanceof RowBox box) {
            return box.array();
        }
        return isOffHeap() ? null : base instanceof StorageView view ? view.owner() : base;
    }

    /** {@return the address of an offset, or where it lies in the array} */
    public long placeOf(long offset) {
        return base instanceof RowBox box ? box.placeInArray(offset) : offset + viewStart();
    }

    /** {@return how many bytes from an offset on have places that follow each other} */
    public long runFrom(long offset) {
        return base instanceof RowBox box ? box.rowBytes - offset % box.rowBytes : Long.MAX_VALUE;
    }

    private long viewStart() {
        return base instanceof StorageView view ? view.memory().address() : 0;
    }

    private MemorySegment.Scope heapScope() {
        return heapSegment().scope();
    }

    private MemorySegment heapSegment() {
        return switch (kind) {
            case StorageKind.BYTE -> MemorySegment.ofArray((byte[]) base());
            case StorageKind.SHORT -> MemorySegment.ofArray((short[]) base());
            case StorageKind.CHAR -> MemorySegment.ofArray((char[]) base());
            case StorageKind.INT -> MemorySegment.ofArray((int[]) base());
            case StorageKind.FLOAT -> MemorySegment.ofArray((float[]) base());
            case StorageKind.LONG -> MemorySegment.ofArray((long[]) base());
            case StorageKind.DOUBLE -> MemorySegment.ofArray((double[]) base());
            default -> ((StorageView) base()).memory();
        };
    }

    /** Copies whole elements between arrays of one kind, or many bytes between numbers of two. Otherwise does nothing, and returns false. */
    public boolean tryCopyArray(long offset, BufferRegion source, long sourceOffset, long bytes) {
        if (kind != source.kind && bytes >= LongCopy.MIN_BYTES && holdsNumbers() && source.holdsNumbers()) {
            LongCopy.copy(source.heapSegment(), sourceOffset, heapSegment(), offset, bytes);
            return true;
        }
        int shift = StorageKind.shift(kind);
        if (kind != source.kind
                || !StorageKind.isArray(kind)
                || ((offset | sourceOffset | bytes) & ((1 << shift) - 1)) != 0) {
            return false;
        }
        System.arraycopy(
                source.base(), (int) (sourceOffset >> shift), base(), (int) (offset >> shift), (int) (bytes >> shift));
        return true;
    }

    private boolean holdsNumbers() {
        return StorageKind.isArray(kind) && kind != StorageKind.BOOLEAN;
    }

    public void pack(long offset, long packed, long bytes) {
        if (kind == StorageKind.NATIVE) {
            NativeStorage.INSTANCE.pack(NO_BASE, offset, packed, bytes);
        } else {
            packOnHeap(base(), offset, packed, bytes);
        }
    }

    // The commonest kinds get a direct call, which is a few nanoseconds less on a short message.
    private void packOnHeap(Object base, long offset, long packed, long bytes) {
        switch (kind) {
            case StorageKind.DOUBLE -> DoubleStorage.INSTANCE.pack(base, offset, packed, bytes);
            case StorageKind.INT -> IntStorage.INSTANCE.pack(base, offset, packed, bytes);
            case StorageKind.LONG -> LongStorage.INSTANCE.pack(base, offset, packed, bytes);
            default -> StorageKind.storage(kind).pack(base, offset, packed, bytes);
        }
    }

    public void unpack(long offset, long packed, long bytes) {
        if (kind == StorageKind.NATIVE) {
            NativeStorage.INSTANCE.unpack(NO_BASE, offset, packed, bytes);
        } else {
            unpackOnHeap(base(), offset, packed, bytes);
        }
    }

    private void unpackOnHeap(Object base, long offset, long packed, long bytes) {
        switch (kind) {
            case StorageKind.DOUBLE -> DoubleStorage.INSTANCE.unpack(base, offset, packed, bytes);
            case StorageKind.INT -> IntStorage.INSTANCE.unpack(base, offset, packed, bytes);
            case StorageKind.LONG -> LongStorage.INSTANCE.unpack(base, offset, packed, bytes);
            default -> StorageKind.storage(kind).unpack(base, offset, packed, bytes);
        }
    }

    /** Packs or unpacks one run of bytes. */
    public void move(boolean packing, long offset, long packed, long bytes) {
        if (packing) {
            pack(offset, packed, bytes);
        } else {
            unpack(offset, packed, bytes);
        }
    }

    /** Moves {@code count} blocks, which lie {@code stride} apart here and {@code packedStride} apart when packed. */
    public void moveBlocks(
            boolean packing, long offset, long stride, long packed, long packedStride, long blockBytes, int count) {
        if (packing) {
            StorageKind.storage(kind).packBlocks(base(), offset, stride, packed, packedStride, blockBytes, count);
        } else {
            StorageKind.storage(kind).unpackBlocks(base(), offset, stride, packed, packedStride, blockBytes, count);
        }
    }

    /** Moves each block i of {@code [from, to)}, between {@code offset + offsets[i]} and {@code packed + starts[i]}. */
    public void moveList(boolean packing, long offset, long[] offsets, long packed, long[] starts, int from, int to) {
        if (packing) {
            StorageKind.storage(kind).packList(base(), offset, offsets, packed, starts, from, to);
        } else {
            StorageKind.storage(kind).unpackList(base(), offset, offsets, packed, starts, from, to);
        }
    }
}
