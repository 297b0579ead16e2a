package dev.verba.datatype;

import dev.verba.datatype.layout.Layout;
import dev.verba.datatype.memory.Lease;
import dev.verba.datatype.memory.UserMemory;
import dev.verba.datatype.storage.Binder;
import dev.verba.datatype.storage.BufferRegion;
import dev.verba.datatype.storage.RowBox;
import dev.verba.datatype.storage.Staging;
import dev.verba.datatype.storage.StorageKind;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A position in the packed byte stream of count × plan over a buffer. It can stop and resume at any byte. Made to be
 * reused: opening it again replaces all its state. One thread at a time.
 *
 * <p>It never touches freed memory. Bytes that would have moved to or from it are passed over, so whoever needs them asks
 * {@link #isAlive} afterwards. Memory that is confined to a thread may be moved only while that thread cannot close it.
 *
 * <p>Asking for more bytes than remain is the library's own bug, and throws {@link IndexOutOfBoundsException}.
 */
@SuppressWarnings("ReachabilityFenceUsage") // the fences keep a direct buffer alive across copies that cannot throw
public final class Cursor implements UserMemory {
    final BufferRegion memory = new BufferRegion();
    /** Null when the bytes are contiguous. */
    private @Nullable Layout layout;
    /** Where position 0 of the whole stream lies in the memory. */
    private long origin;

    // Positions in the whole stream, of which this cursor may cover only a range.
    private long start;
    private long position;
    private long end;

    private final boolean takesClosed;

    public Cursor() {
        this(false);
    }

    /** Makes one that may be opened on freed memory too, for a call that must go ahead so that its peers learn of that. */
    public Cursor(boolean takesClosed) {
        this.takesClosed = takesClosed;
    }

    /**
     * Starts at the first byte of {@code count} items in a primitive array, an NIO buffer, a segment or a {@link RowBox}, and
     * holds the buffer until {@link #close}. A buffer's position and limit are ignored. With no bytes to move, any object will do.
     *
     * @throws DatatypeException if the items do not fit or the buffer cannot be used; the cursor is then closed
     */
    public void open(@Nullable Object buffer, long count, Plan plan, boolean writing) {
        openAt(buffer, 0, count, plan, writing);
    }

    /** Like {@link #open}, with the first item so many bytes from the buffer's start. */
    public void openAt(@Nullable Object buffer, long displacementBytes, long count, Plan plan, boolean writing) {
        if (count > 0 && count <= plan.plainCount) {
            long bytes = count * plan.size();
            long high = displacementBytes + bytes;
            long offset = (displacementBytes | high) < 0 ? Binder.NOT_PLAIN : Binder.bindPlain(memory, buffer, high);
            if (offset != Binder.NOT_PLAIN) {
                origin = offset + displacementBytes;
                layout = null;
                cover(0, bytes);
                return;
            }
        }
        openAny(buffer, displacementBytes, count, plan, writing);
    }

    private void openAny(@Nullable Object buffer, long displacementBytes, long count, Plan plan, boolean writing) {
        close();
        if (count < 0) {
            throw Refusals.negative("count", count);
        }
        if (count == 0 || plan.size() == 0) {
            return;
        }
        long bytes;
        long low;
        long high;
        try {
            bytes = Math.multiplyExact(count, plan.size());
            long lastItem = Math.multiplyExact(count - 1, plan.extent());
            low = Math.addExact(Math.addExact(plan.trueLow, displacementBytes), Math.min(0, lastItem));
            high = Math.addExact(Math.addExact(plan.trueHigh, displacementBytes), Math.max(0, lastItem));
        } catch (ArithmeticException e) {
            throw Refusals.overflow(count, plan);
        }
        long offset = low < 0 ? Binder.NOT_PLAIN : Binder.bindPlain(memory, buffer, high);
        origin = (offset == Binder.NOT_PLAIN ? bind(buffer, count, plan, writing, low, high) : offset)
                + displacementBytes
                + plan.firstByte;
        layout = plan.isContiguous(count) ? null : plan.items;
        cover(0, bytes);
    }

    /** Checks the bounds, and returns the offset of the buffer's index 0. */
    private long bind(@Nullable Object buffer, long count, Plan plan, boolean writing, long low, long high) {

        if (buffer == null || !Binder.bind(memory, buffer, low < 0)) {
            throw closedBy(Refusals.noBuffer(buffer, count, plan));
        }
        Lease lease = memory.lease();
        if (high > memory.bytesAfter()
                || low < -memory.bytesBefore()
                || (writing && memory.isReadOnly())
                || (lease != null && (lease.isAlive() ? !lease.isUsableHere() : !takesClosed))) {
            throw closedBy(Refusals.unfit(buffer, memory, count, plan, low, high));
        }
        String ragged = buffer instanceof RowBox box ? box.faultWithin(low, high) : null;
        if (ragged != null) {
            throw closedBy(new DatatypeException(DatatypeException.Problem.BUFFER, ragged));
        }
        return memory.origin();
    }

    private DatatypeException closedBy(DatatypeException refusal) {
        close();
        return refusal;
    }

    /** Starts at plain bytes that the library owns and keeps alive. */
    public void openNative(long address, long bytes) {
        memory.clear();
        layout = null;
        origin = address;
        cover(0, bytes);
    }

    /** Covers a range of the stream of items that start at an address. The library owns the memory that the range needs. */
    public void openNative(long address, Plan plan, long fromByte, long bytes) {
        memory.clear();
        layout = plan.items.isRun() ? null : plan.items;
        origin = address + plan.firstByte;
        cover(fromByte, bytes);
    }

    /** Covers a range of the parent's stream, counted from the parent's start. It does not depend on the parent afterwards. */
    public void openRange(Cursor parent, long fromByte, long bytes) {
        Objects.checkFromIndexSize(fromByte, bytes, parent.length());
        memory.share(parent.memory);
        layout = parent.layout;
        origin = parent.origin;
        cover(parent.start + fromByte, bytes);
    }

    /**
     * Starts at items that lie within another cursor's plain bytes, with the first at an offset from its start. The caller
     * has checked that they do. It does not depend on the other afterwards.
     */
    public void openWithin(Cursor plain, long offsetBytes, long count, Plan plan) {
        memory.share(plain.memory);
        origin = plain.offsetOf(plain.start) + offsetBytes + plan.firstByte;
        layout = plan.isContiguous(count) ? null : plan.items;
        cover(0, count * plan.size());
    }

    private void cover(long from, long bytes) {
        start = from;
        position = from;
        end = from + bytes;
    }

    /** Drops the buffer, and leaves an empty stream. */
    public void close() {
        openNative(0, 0);
    }

    public long length() {
        return end - start;
    }

    /** {@return the bytes passed since the start} */
    public long position() {
        return position - start;
    }

    public long remaining() {
        return end - position;
    }

    public void rewind() {
        position = start;
    }

    /** Goes to a position from 0 to the length. */
    public void seek(long position) {
        Objects.checkFromToIndex(position, length(), length());
        this.position = start + position;
    }

    /** {@return false once the buffer's arena is closed} Nothing moves from then on. */
    public boolean isAlive() {
        return memory.isAlive();
    }

    @Override
    public MemorySegment.@Nullable Scope scope() {
        return memory.scope();
    }

    @Override
    public @Nullable Object owner() {
        return memory.owner();
    }

    /** {@return null unless the program can free the memory} */
    public @Nullable Lease lease() {
        return memory.lease();
    }

    /** {@return the {@link #rawAddress} of memory that cannot be freed while this holds it, else 0} */
    public long address() {
        return memory.lease() == null ? rawAddress() : 0;
    }

    @Override
    public long rawAddress() {
        return memory.isByAddress() && isContiguous(remaining()) ? offset() : 0;
    }

    /** {@return whether both have data, and their first bytes are the same byte of the same memory} */
    public boolean hasSameStart(Cursor other) {
        return length() > 0
                && other.length() > 0
                && memory.isSameByte(offsetOf(start), other.memory, other.offsetOf(other.start));
    }

    /** {@return whether equal positions of the two are known to be the same byte} */
    public boolean coincidesWith(Cursor other) {
        return hasSameStart(other)
                && memory.isLaidOutLike(other.memory)
                && (layout == null ? other.layout == null : layout.equals(other.layout) && start == other.start);
    }

    /** {@return whether both lie in one array, or in one off-heap buffer object} */
    public boolean sharesBufferWith(Cursor other) {
        return memory.hasSameOwner(other.memory);
    }

    /** {@return whether both share a buffer, and are not known to lie apart in it} */
    public boolean mayOverlap(Cursor other) {
        if (length() == 0 || other.length() == 0 || !sharesBufferWith(other)) {
            return false;
        }
        if (!memory.isLaidOutLike(other.memory)) {
            return !memory.liesApartFrom(other.memory);
        }
        return layout != null
                || other.layout != null
                || (origin + start < other.origin + other.end && other.origin + other.start < origin + end);
    }

    /** Copies the next bytes out, and advances. */
    public void pack(long toAddress, long bytes) {
        long from = advance(bytes);
        if (memory.lease() != null) {
            moveLeased(true, from, toAddress, bytes);
        } else if (layout == null) {
            memory.pack(origin + from, toAddress, bytes);
        } else if (bytes > 0) {
            layout.move(memory, true, origin, from, toAddress, bytes);
        }
        Reference.reachabilityFence(this);
    }

    /** Copies the next bytes in, and advances. Gaps stay untouched. */
    public void unpack(long fromAddress, long bytes) {
        long from = advance(bytes);
        if (memory.lease() != null) {
            moveLeased(false, from, fromAddress, bytes);
        } else if (layout == null) {
            memory.unpack(origin + from, fromAddress, bytes);
        } else if (bytes > 0) {
            layout.move(memory, false, origin, from, fromAddress, bytes);
        }
        Reference.reachabilityFence(this);
    }

    private void moveLeased(boolean packing, long from, long packed, long bytes) {
        if (bytes == 0 || !isAlive()) {
            return;
        }
        boolean interrupted = Thread.currentThread().isInterrupted();
        try {
            if (layout != null) {
                layout.move(memory, packing, origin, from, packed, bytes);
            } else if (packing) {
                memory.pack(origin + from, packed, bytes);
            } else {
                memory.unpack(origin + from, packed, bytes);
            }
        } catch (IllegalStateException closedMeanwhile) {
            if (isAlive()) {
                throw closedMeanwhile;
            }
            if (!interrupted) {
                Thread.interrupted(); // The JVM interrupts a thread to throw it out of an access.
            }
        }
    }

    /** Copies the source's next bytes into this cursor's, and advances both. */
    public void copyFrom(Cursor source, long bytes) {
        require(bytes);
        source.require(bytes);
        long from = source.addressOfNext(bytes);
        long to = from == 0 ? addressOfNext(bytes) : 0;
        if (from != 0) {
            unpack(from, bytes);
            source.position += bytes;
        } else if (to != 0) {
            source.pack(to, bytes);
            position += bytes;
        } else if (isContiguous(bytes)
                && source.isContiguous(bytes)
                && memory.tryCopyArray(offset(), source.memory, source.offset(), bytes)) {
            position += bytes;
            source.position += bytes;
        } else if (bytes > 0) {
            try (Staging area = Staging.take()) {
                long staging = area.address();
                for (long left = bytes; left > 0; left -= Staging.BYTES) {
                    long part = Math.min(left, Staging.BYTES);
                    source.pack(staging, part);
                    if (source.isAlive()) {
                        unpack(staging, part);
                    } else {
                        position += part;
                    }
                }
            }
        }
        Reference.reachabilityFence(source);
        Reference.reachabilityFence(this);
    }

    /** {@return whether there are next bytes, and they lie in one block} */
    boolean isContiguous(long bytes) {
        return bytes > 0 && (layout == null || layout.runFrom(position) >= bytes);
    }

    /** {@return the address of the next bytes if they lie in one off-heap block that needs no further checks, else 0} */
    long addressOfNext(long bytes) {
        return memory.kind() == StorageKind.NATIVE && isContiguous(bytes) && isAlive() ? offset() : 0;
    }

    /** {@return where the next byte lies in the memory} */
    long offset() {
        return offsetOf(position);
    }

    private long offsetOf(long streamPosition) {
        return origin + (layout == null ? streamPosition : layout.offsetOf(streamPosition));
    }

    /** Moves on, and returns the old position in the whole stream. */
    long advance(long bytes) {
        require(bytes);
        long from = position;
        position = from + bytes;
        return from;
    }

    void require(long bytes) {
        if (bytes < 0 || bytes > end - position) {
            throw new IndexOutOfBoundsException("Asked for " + bytes + " bytes, but " + remaining() + " remain");
        }
    }
}
