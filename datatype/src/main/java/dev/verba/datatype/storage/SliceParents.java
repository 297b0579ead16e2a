package dev.verba.datatype.storage;

import java.lang.ref.WeakReference;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Remembers how much of its parent lies before a slice, which a buffer without an accessible array does not tell. A weak
 * map by identity: buffers hash by content, so the JDK's own will not do. Thread-safe.
 */
public final class SliceParents {
    private static final int MIN_SLOTS = 256;

    /** Open addressing, at most half full. Dead entries leave when it fills, so it needs no reference queue. */
    private static @Nullable Parent[] slots = new Parent[MIN_SLOTS];

    private static int used;

    private SliceParents() {}

    /** What is known of the outermost parent of the slice that this refers to. */
    static final class Parent extends WeakReference<Buffer> {
        private final int hash;
        final long bytesBefore;
        /** The only way into a read-only heap parent. A direct one is not held, as that would delay freeing it. */
        final @Nullable Buffer readOnlyHeap;

        private Parent(Buffer slice, long bytesBefore, @Nullable Buffer readOnlyHeap) {
            super(slice);
            this.hash = System.identityHashCode(slice);
            this.bytesBefore = bytesBefore;
            this.readOnlyHeap = readOnlyHeap;
        }
    }

    /** Notes that {@code slice} starts {@code offsetBytes} into {@code parent}. */
    public static void record(Buffer slice, Buffer parent, long offsetBytes) {
        boolean direct = slice.isDirect();
        if (direct || slice.isReadOnly()) {
            add(slice, parent, offsetBytes, direct);
        }
    }

    private static synchronized void add(Buffer slice, Buffer parent, long offsetBytes, boolean direct) {
        Parent outer = find(parent);
        if (outer != null) {
            insert(new Parent(slice, outer.bytesBefore + offsetBytes, outer.readOnlyHeap));
        } else if (offsetBytes > 0) {
            insert(new Parent(slice, offsetBytes, direct ? null : parent));
        }
        if (used > slots.length / 2) {
            dropDeadEntries();
        }
    }

    static synchronized @Nullable Parent of(Buffer slice) {
        return find(slice);
    }

    static synchronized int entries() {
        return used;
    }

    private static @Nullable Parent find(Buffer slice) {
        int hash = System.identityHashCode(slice);
        for (int i = hash; ; i++) {
            Parent entry = slots[i & (slots.length - 1)];
            if (entry == null || (entry.hash == hash && entry.refersTo(slice))) {
                return entry;
            }
        }
    }

    private static void insert(Parent entry) {
        int mask = slots.length - 1;
        int i = entry.hash & mask;
        while (slots[i] != null) {
            i = (i + 1) & mask;
        }
        slots[i] = entry;
        used++;
    }

    private static void dropDeadEntries() {
        @Nullable Parent[] old = slots;
        int alive = 0;
        for (Parent entry : old) {
            alive += entry == null || entry.refersTo(null) ? 0 : 1;
        }
        slots = new Parent[Math.max(MIN_SLOTS, Integer.highestOneBit(3 * alive) << 1)];
        used = 0;
        for (Parent entry : old) {
            if (entry != null && !entry.refersTo(null)) {
                insert(entry);
            }
        }
    }
}
