package dev.verba.datatype.storage;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A little off-heap memory, for data on its way between two layouts. It never holds data between calls, and a thread
 * takes one area at a time.
 *
 * <p>A bounded number of platform threads each keep an area for life, and take it with no atomic instruction. All other
 * threads borrow one, so that memory grows with the threads that are copying at once and not with those that ever have.
 */
public final class Staging implements AutoCloseable {
    /** Small enough to stay in the first-level cache beside the data that streams through it. */
    public static final int BYTES = 4096;

    private static final int CACHE_LINE = 64;
    private static final int SLOTS = 256;
    private static final long NOBODY = 0;

    /** By thread id. It is read with no lock, which is safe since an area's fields are final. */
    private static final @Nullable Staging[] KEPT = new Staging[SLOTS];

    private static final AtomicReferenceArray<@Nullable Staging> SPARE = new AtomicReferenceArray<>(SLOTS);

    private final MemorySegment memory;
    private final long address;
    private final long keeperId;
    private final WeakReference<@Nullable Thread> keeper;

    private Staging(MemorySegment memory, @Nullable Thread keeper) {
        this.memory = memory;
        this.address = (memory.address() + CACHE_LINE - 1) & -CACHE_LINE;
        this.keeperId = keeper == null ? NOBODY : keeper.threadId();
        this.keeper = new WeakReference<>(keeper);
    }

    /** {@return an area that is the calling thread's until it closes it} */
    public static Staging take() {
        Thread thread = Thread.currentThread();
        Staging kept = KEPT[slotOf(thread)];
        return kept != null && kept.keeperId == thread.threadId() ? kept : takeAnother(thread, kept);
    }

    private static int slotOf(Thread thread) {
        return (int) thread.threadId() & (SLOTS - 1);
    }

    private static Staging takeAnother(Thread thread, @Nullable Staging kept) {
        return thread.isVirtual() || (kept != null && kept.hasLivingKeeper()) ? borrow(thread) : keep(thread);
    }

    private boolean hasLivingKeeper() {
        Thread thread = keeper.get();
        return thread != null && thread.isAlive();
    }

    private static synchronized Staging keep(Thread thread) {
        Staging old = KEPT[slotOf(thread)];
        if (old != null && old.hasLivingKeeper()) {
            return borrow(thread);
        }
        Staging kept = new Staging(old == null ? allocate() : old.memory, thread);
        KEPT[slotOf(thread)] = kept;
        return kept;
    }

    private static Staging borrow(Thread thread) {
        for (int i = 0; i < SLOTS; i++) {
            int slot = (slotOf(thread) - i) & (SLOTS - 1);
            Staging spare = SPARE.get(slot);
            if (spare != null && SPARE.compareAndSet(slot, spare, null)) {
                return spare;
            }
        }
        return new Staging(allocate(), null);
    }

    private static MemorySegment allocate() {
        return MemorySegment.ofBuffer(ByteBuffer.allocateDirect(BYTES + CACHE_LINE));
    }

    public long address() {
        return address;
    }

    @Override
    public void close() {
        if (keeperId == NOBODY) {
            giveBack();
        }
    }

    /** If every slot is full, the area is left to the garbage collector. */
    private void giveBack() {
        int own = slotOf(Thread.currentThread());
        for (int i = 0; i < SLOTS; i++) {
            if (SPARE.compareAndSet((own - i) & (SLOTS - 1), null, this)) {
                return;
            }
        }
    }
}
