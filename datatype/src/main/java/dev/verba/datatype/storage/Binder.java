package dev.verba.datatype.storage;

import dev.verba.datatype.memory.Lease;
import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/** Points a {@link BufferRegion} at the memory behind an array, an NIO buffer or a segment. */
public final class Binder {
    public static final long NOT_PLAIN = -1;

    private Binder() {}

    /**
     * The short way, for a writable array or direct buffer in native order that has {@code bytes} from its start on. Returns
     * the offset of that start, or {@link #NOT_PLAIN} for anything else. The region's bounds are not set.
     */
    public static long bindPlain(BufferRegion region, @Nullable Object buffer, long bytes) {
        return buffer instanceof Buffer nio
                ? bindPlainBuffer(region, nio, bytes)
                : bindPlainArray(region, buffer, bytes);
    }

    private static long bindPlainArray(BufferRegion region, @Nullable Object buffer, long bytes) {
        int kind = StorageKind.ofArray(buffer);
        if (buffer == null || kind < 0 || bytes > (long) Array.getLength(buffer) << StorageKind.shift(kind)) {
            return NOT_PLAIN;
        }
        region.hold(kind, buffer, null);
        return 0;
    }

    private static long bindPlainBuffer(BufferRegion region, Buffer buffer, long bytes) {
        if (buffer instanceof DoubleBuffer typed) {
            return DoubleBuffers.bindPlain(region, typed, bytes);
        } else if (buffer instanceof ByteBuffer typed) {
            return ByteBuffers.bindPlain(region, typed, bytes);
        } else if (buffer instanceof IntBuffer typed) {
            return IntBuffers.bindPlain(region, typed, bytes);
        } else if (buffer instanceof FloatBuffer typed) {
            return FloatBuffers.bindPlain(region, typed, bytes);
        } else if (buffer instanceof LongBuffer typed) {
            return LongBuffers.bindPlain(region, typed, bytes);
        } else if (buffer instanceof ShortBuffer typed) {
            return ShortBuffers.bindPlain(region, typed, bytes);
        }
        return CharBuffers.bindPlain(region, (CharBuffer) buffer, bytes);
    }

    /**
     * Returns false if the object is no buffer.
     *
     * @param reachesBack whether the caller needs the memory before the buffer's start, which is dearer to find
     */
    public static boolean bind(BufferRegion region, @Nullable Object buffer, boolean reachesBack) {
        if (buffer instanceof Buffer nio) {
            return bindBuffer(region, nio, reachesBack);
        }
        if (bindArray(region, buffer)) {
            return true;
        }
        if (buffer instanceof Chain chain) {
            region.bindArray(StorageKind.CHAIN, chain, 0, chain.bytes());
            return true;
        }
        if (buffer instanceof MemorySegment segment) {
            bindSegment(region, segment);
            return true;
        }
        if (buffer instanceof RowBox box) {
            region.bindArray(StorageKind.ROWS, box, 0, box.elements() * box.elementBytes());
            return true;
        }
        return false;
    }

    private static boolean bindArray(BufferRegion region, @Nullable Object buffer) {
        int kind = StorageKind.ofArray(buffer);
        if (buffer == null || kind < 0) {
            return false;
        }
        region.bindArray(kind, buffer, 0, (long) Array.getLength(buffer) << StorageKind.shift(kind));
        return true;
    }

    private static boolean bindBuffer(BufferRegion region, Buffer buffer, boolean reachesBack) {
        if (buffer instanceof DoubleBuffer doubles) {
            return DoubleBuffers.bind(region, doubles, reachesBack);
        } else if (buffer instanceof ByteBuffer bytes) {
            return ByteBuffers.bind(region, bytes, reachesBack);
        } else if (buffer instanceof IntBuffer ints) {
            return IntBuffers.bind(region, ints, reachesBack);
        } else if (buffer instanceof FloatBuffer floats) {
            return FloatBuffers.bind(region, floats, reachesBack);
        } else if (buffer instanceof LongBuffer longs) {
            return LongBuffers.bind(region, longs, reachesBack);
        } else if (buffer instanceof ShortBuffer shorts) {
            return ShortBuffers.bind(region, shorts, reachesBack);
        }
        return CharBuffers.bind(region, (CharBuffer) buffer, reachesBack);
    }

    private static void bindSegment(BufferRegion region, MemorySegment segment) {
        if (segment.isNative()) {
            region.bindNative(segment, segment, 0);
        } else if (segment.isReadOnly()) {
            region.bindView(new StorageView(segment, segment, 1), 0, 0, segment.byteSize(), null);
        } else {
            bindArray(region, segment.heapBase().orElseThrow());
            region.narrow(segment.address(), segment.byteSize());
        }
        region.readOnly = segment.isReadOnly();
    }

    /** The general way, for views, read-only buffers, foreign byte order and reaching back. */
    static boolean bindAnyBuffer(BufferRegion region, Buffer buffer, int swapBytes, boolean reachesBack) {
        MemorySegment whole;
        try {
            whole = wholeOf(buffer);
        } catch (IllegalArgumentException wrapsAString) {
            return false;
        }
        long before = reachesBack && whole.isNative() ? SliceParents.bytesBefore(whole) : 0;
        long address = whole.address();
        if (whole.isNative() && swapBytes == 1) {
            region.bindNative(buffer, whole, before);
        } else if (whole.isNative()) {
            Lease lease = region.leaseOn(whole);
            MemorySegment all =
                    lease == null || lease.owner() != null || !lease.isAlive() ? NativeMemory.ALL : lease.checked();
            bindView(region, buffer, all, address, before, whole.byteSize(), swapBytes, lease);
        } else if (buffer.isReadOnly()) {
            bindView(region, buffer, whole, 0, 0, whole.byteSize(), swapBytes, null);
        } else {
            bindHeapView(region, buffer, (byte[]) whole.heapBase().orElseThrow(), address, swapBytes);
        }
        region.readOnly = buffer.isReadOnly();
        return true;
    }

    /** Only a {@code byte[]} can lie under a heap buffer that does not tell its array. */
    private static void bindHeapView(BufferRegion region, Buffer buffer, byte[] array, long origin, int swapBytes) {
        long bytes = array.length;
        if (swapBytes == 1) {
            region.bindArray(StorageKind.BYTE, array, origin, bytes);
        } else {
            bindView(region, buffer, MemorySegment.ofArray(array), origin, origin, bytes - origin, swapBytes, null);
        }
    }

    private static void bindView(
            BufferRegion region,
            Buffer owner,
            MemorySegment memory,
            long origin,
            long before,
            long after,
            int swapBytes,
            @Nullable Lease lease) {
        long skew = origin % swapBytes;
        StorageView view = new StorageView(owner, memory.asSlice(skew), swapBytes);
        region.bindView(view, origin - skew, before & -swapBytes, after & -swapBytes, lease);
    }

    private static MemorySegment wholeOf(Buffer buffer) {
        return MemorySegment.ofBuffer(buffer.duplicate().clear());
    }
}
