package dev.verba.engine.memory;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.os.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gets a pool's chunks from the system, and decides when they go back. Each is lent as one whole slab.
 *
 * <p>The first are a reserve that stays. Any other goes back as soon as it is idle, unless the pool has had to get again
 * what it had just given back: so much may then stay idle, until a period passes without need of it. So a single burst
 * leaves nothing behind, and one that recurs makes no system call from its third time on.
 */
final class Chunks implements AutoCloseable {
    static final int SMALLEST_CLASS = 16;

    /** A larger chunk is never split, since a short message that waits in it would keep all of it. */
    static final int LARGEST_SPLIT_CLASS = 20;

    static final long RESERVE_BYTES = 2 << 20;
    static final long PERIOD_NANOS = 1_000_000_000;

    private final Registrar registrar;
    private final Counter pooledBytes;
    private final Arena reserve = Arena.ofShared();
    private final Set<Chunk> all = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The most recently used is last. */
    private final ArrayList<Slab> idle = new ArrayList<>();

    /** Made on demand, since most jobs never outgrow the reserve. */
    private @Nullable Pages pages;

    private long limitBytes;
    private long reserveBytes;
    private long periodStartNanos = System.nanoTime();

    // These leave the reserve out. The last two are of this period.
    private long mappedBytes;
    private long idleBytes;
    private long allowedIdleBytes;
    private long lastPeriodsPeakBytes;
    private long peakLentBytes;
    private long givenBackBytes;

    Chunks(long limitBytes, Registrar registrar, Counter pooledBytes) {
        this.limitBytes = limitBytes;
        this.registrar = registrar;
        this.pooledBytes = pooledBytes;
    }

    /** {@return an idle chunk from which such a slab can be cut, which may be new, or null if there can be none} */
    @Nullable
    Slab find(int sizeClass) {
        Slab best = null;
        int tooLarge = Math.max(sizeClass, LARGEST_SPLIT_CLASS) + 1;
        for (int i = idle.size() - 1; i >= 0 && tooLarge > sizeClass; i--) {
            Slab whole = idle.get(i);
            if (whole.sizeClass >= sizeClass && whole.sizeClass < tooLarge) {
                best = whole;
                tooLarge = whole.sizeClass;
            }
        }
        return best != null ? best : grow(sizeClass);
    }

    void lend(Slab whole) {
        idle.remove(idle.lastIndexOf(whole));
        idleBytes -= whole.chunk.mappedBytes();
        peakLentBytes = Math.max(peakLentBytes, mappedBytes - idleBytes);
    }

    void takeBack(Slab whole) {
        idle.add(whole);
        idleBytes += whole.chunk.mappedBytes();
        shrink();
    }

    boolean isPeriodOver(long nowNanos) {
        return nowNanos - periodStartNanos >= PERIOD_NANOS;
    }

    void startPeriod(long nowNanos) {
        periodStartNanos = nowNanos;
        lastPeriodsPeakBytes = peakLentBytes;
        peakLentBytes = mappedBytes - idleBytes;
        shrink();
        givenBackBytes = 0;
    }

    private @Nullable Slab grow(int sizeClass) {
        // Chunks grow with the pool, so that most of a large pool can serve every size.
        long roomBytes = limitBytes - reserveBytes - mappedBytes;
        long usualBytes = Math.min(roomBytes, (reserveBytes + mappedBytes) / 2);
        int usualClass = Math.clamp(log2(usualBytes), SMALLEST_CLASS, LARGEST_SPLIT_CLASS);
        int chunkClass = Math.max(sizeClass, usualClass);
        long bytes = 1L << chunkClass;
        Chunk chunk = bytes > roomBytes ? null : newChunk(bytes);
        if (chunk == null) {
            return null;
        }
        Slab whole = new Slab(chunk, chunk.memory().address(), chunkClass, null);
        all.add(chunk);
        idle.ensureCapacity(all.size()); // Releasing a slab must not need the heap.
        idle.add(whole);
        pooledBytes.add(bytes);
        reserveBytes += bytes - chunk.mappedBytes();
        mappedBytes += chunk.mappedBytes();
        idleBytes += chunk.mappedBytes();
        long regainedBytes = Math.min(chunk.mappedBytes(), givenBackBytes);
        givenBackBytes -= regainedBytes;
        allowedIdleBytes += regainedBytes;
        return whole;
    }

    private static int log2(long value) {
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(value);
    }

    private @Nullable Chunk newChunk(long bytes) {
        Pages mapper = reserveBytes + bytes <= RESERVE_BYTES && bytes <= 1 << LARGEST_SPLIT_CLASS ? null : pages();
        MemorySegment memory = mapper == null ? reserve.allocate(bytes, Platform.PAGE_BYTES) : mapper.map(bytes);
        Registration registration = registrar.register(memory);
        if (registration != null) {
            return new Chunk(memory, mapper, registration, registration.key());
        }
        limitBytes = reserveBytes + mappedBytes; // Asking again on every call would cost system calls each time.
        if (mapper != null) {
            mapper.unmap(memory);
        }
        return null;
    }

    Pages pages() {
        if (pages == null) {
            pages = new Pages(reserve);
        }
        return pages;
    }

    private void shrink() {
        // That is room for the peak in small slabs, and for one slab of each size that is never split.
        allowedIdleBytes = Math.min(allowedIdleBytes, 3 * Math.max(peakLentBytes, lastPeriodsPeakBytes));
        for (int i = 0; idleBytes > allowedIdleBytes; ) {
            Chunk chunk = idle.get(i).chunk;
            long bytes = chunk.mappedBytes();
            if (bytes == 0) {
                i++;
            } else {
                idle.remove(i);
                idleBytes -= bytes;
                mappedBytes -= bytes;
                givenBackBytes += bytes;
                pooledBytes.add(-bytes);
                if (all.remove(chunk)) { // Otherwise closing has freed it.
                    chunk.free();
                }
            }
        }
    }

    @Override
    public void close() {
        all.forEach(Chunk::free);
        all.clear();
        reserve.close();
    }
}
