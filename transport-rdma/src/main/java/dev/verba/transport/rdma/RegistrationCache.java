package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_LOCAL_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_READ;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_WRITE;

import dev.verba.datatype.memory.UserMemory;
import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.os.Platform;
import dev.verba.transport.rdma.verbs.MemoryRegion;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Keeps user memory registered between messages. When it is full, the older of two entries that are drawn at random goes: always
 * to drop the oldest would make a program that cycles through a little too much miss every time.
 *
 * <p>An address says nothing by itself: once memory is freed and allocated again, the card would go on using the old
 * pages. So an entry serves only its own scope, while that is alive. The global scope outlives the memory that it is
 * put on, and is never cached. An idle entry does not keep its memory from the garbage collector: see {@link AllocationRef}.
 */
final class RegistrationCache implements AutoCloseable {
    /** Cards have room for many times more. */
    private static final int MOST_IDLE_ENTRIES = 1 << 15;

    /** A registration takes some 16 µs and 80 more for each MiB, at each end in turn. A copy overlaps the wire. */
    private static final long MOST_COPIED_BYTES = 1 << 20;

    private static final MemorySegment.Scope GLOBAL = Arena.global().scope();

    private final ProtectionDomain domain;
    private final long idleLimitBytes;
    private final long pinnedLimitBytes;

    /** An access flag, or 0. Windows go without, since a program may watch one while a peer writes to it. */
    private final int messageOrdering;

    private final Counter hits;
    private final Counter misses;

    /** Every registration, in use or idle, by address. */
    private final ArrayList<Entry> entries = new ArrayList<>();

    private final ArrayList<Entry> idle = new ArrayList<>();
    private final SplittableRandom random = new SplittableRandom(0);

    /** No entry is longer, which bounds a search. */
    private long longestBytes;

    private long releases;
    private long pinnedBytes;
    private long idleBytes;

    RegistrationCache(
            ProtectionDomain domain,
            long idleLimitBytes,
            long pinnedLimitBytes,
            int messageOrdering,
            Diagnostics diagnostics) {
        this.messageOrdering = messageOrdering;
        this.domain = domain;
        this.idleLimitBytes = idleLimitBytes;
        this.pinnedLimitBytes = pinnedLimitBytes;
        hits = diagnostics.counter("rdma_cache_hits");
        misses = diagnostics.counter("rdma_cache_misses");
    }

    static int localKey(Registration registration) {
        return ((Entry) registration).region.localKey();
    }

    /** {@return a registration that covers the range, or null if there can be none now} */
    @Nullable
    Registration acquire(long address, long bytes, MemorySegment.Scope scope, boolean writable) {
        if (!scope.isAlive()) {
            return null;
        }
        Entry known = reuse(address, bytes, writable, scope);
        return known != null ? known : miss(address, bytes, scope, writable);
    }

    /**
     * The same for a message, which is refused if it could not be kept and is quicker to copy. A buffer that was here before is
     * known without its scope, which would allocate.
     */
    @Nullable
    Registration acquire(UserMemory data, long bytes, boolean writable) {
        long address = data.rawAddress();
        Object owner = Objects.requireNonNull(data.owner());
        Entry entry = reuse(address, bytes, writable, owner);
        if (entry != null) {
            return entry;
        }
        MemorySegment.Scope scope = Objects.requireNonNull(data.scope());
        if (!scope.isAlive()) {
            return null;
        }
        entry = reuse(address, bytes, writable, scope);
        if (entry == null && (bytes > MOST_COPIED_BYTES || mayKeep(scope, pageBytes(address, bytes)))) {
            entry = miss(address, bytes, scope, writable);
        }
        if (entry != null) {
            entry.lifetime.ownedBy(owner);
        }
        return entry;
    }

    /** {@return the entry, if any, for a range of a scope or of a buffer} */
    private @Nullable Entry reuse(long address, long bytes, boolean writable, Object anchor) {
        for (int i = countUpTo(address) - 1; i >= 0 && entries.get(i).address + longestBytes >= address + bytes; i--) {
            Entry entry = entries.get(i);
            if (entry.serves(address, bytes, writable)
                    && (anchor instanceof MemorySegment.Scope scope
                            ? entry.lifetime.isOf(scope)
                            : entry.lifetime.isOfOwner(anchor))) {
                hits.increment();
                entry.anchor = anchor;
                if (entry.users++ == 0) {
                    leaveIdle(entry);
                }
                return entry;
            }
        }
        return null;
    }

    /** {@return how many entries begin at the address or before it} */
    private int countUpTo(long address) {
        int low = 0;
        for (int high = entries.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (entries.get(middle).address <= address) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private @Nullable Entry miss(long address, long bytes, MemorySegment.Scope scope, boolean writable) {
        misses.increment();
        return register(address, bytes, scope, writable, true);
    }

    /** {@return a writable registration of exactly the range, which serves nothing else and ends with its release} */
    @Nullable
    Registration acquireUnshared(long address, long bytes) {
        return register(address, bytes, GLOBAL, true, false);
    }

    private boolean mayKeep(MemorySegment.Scope scope, long pageBytes) {
        return !scope.equals(GLOBAL) && pageBytes <= idleLimitBytes;
    }

    private static long pageBytes(long address, long bytes) {
        return (Math.ceilDiv(address + bytes, Platform.PAGE_BYTES) - address / Platform.PAGE_BYTES)
                * Platform.PAGE_BYTES;
    }

    private @Nullable Entry register(
            long address, long bytes, MemorySegment.Scope scope, boolean writable, boolean shared) {
        dropFreedMemory();
        long pageBytes = pageBytes(address, bytes);
        if (pinnedBytes - idleBytes + pageBytes > pinnedLimitBytes) {
            return null;
        }
        while (pinnedBytes + pageBytes > pinnedLimitBytes) {
            evictOne();
        }
        int access = IBV_ACCESS_REMOTE_READ
                | (shared ? messageOrdering : 0)
                | (writable ? IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE : 0);
        while (true) {
            try {
                Entry entry =
                        new Entry(domain.register(address, bytes, access), address, bytes, scope, writable, shared);
                entries.add(countUpTo(address), entry);
                longestBytes = Math.max(longestBytes, bytes);
                pinnedBytes += pageBytes;
                return entry;
            } catch (VerbsException e) {
                if (!e.mayBeLockedMemoryLimit() || idle.isEmpty()) {
                    return null;
                }
                long targetBytes = idleBytes - pageBytes;
                do {
                    evictOne();
                } while (!idle.isEmpty() && idleBytes > targetBytes);
            }
        }
    }

    /** Unpins what its owner has freed or dropped, which also takes the peers' rights to it away. */
    void dropFreedMemory() {
        for (int i = idle.size() - 1; i >= 0; i--) {
            if (idle.get(i).lifetime.isOver()) {
                evict(idle.get(i));
            }
        }
    }

    private void evictOne() {
        int count = idle.size();
        int drawn = random.nextInt(count);
        Entry one = idle.get(drawn);
        Entry other = count == 1 ? one : idle.get((drawn + 1 + random.nextInt(count - 1)) % count);
        evict(one.releasedAt < other.releasedAt ? one : other);
    }

    private void evict(Entry entry) {
        leaveIdle(entry);
        int index = countUpTo(entry.address) - 1;
        while (entries.get(index) != entry) {
            index--;
        }
        entries.remove(index);
        pinnedBytes -= entry.pageBytes;
        entry.region.close();
    }

    private void leaveIdle(Entry entry) {
        Entry last = idle.removeLast();
        if (last != entry) {
            last.idleIndex = entry.idleIndex;
            idle.set(last.idleIndex, last);
        }
        idleBytes -= entry.pageBytes;
    }

    @Override
    public void close() {
        for (Entry entry : entries) {
            entry.users = 0;
            entry.region.close();
        }
        entries.clear();
        idle.clear();
    }

    private final class Entry implements Registration {
        final MemoryRegion region;
        final long address;
        final long bytes;
        final long pageBytes;
        final AllocationRef lifetime;
        final boolean writable;
        final boolean shared;
        final boolean global;
        final boolean cacheable;
        int users = 1;
        int idleIndex;
        long releasedAt;

        /** Keeps the memory from the garbage collector while it is in use. */
        @SuppressWarnings("UnusedVariable")
        @Nullable
        Object anchor;

        Entry(
                MemoryRegion region,
                long address,
                long bytes,
                MemorySegment.Scope scope,
                boolean writable,
                boolean shared) {
            this.region = region;
            this.address = address;
            this.bytes = bytes;
            this.writable = writable;
            this.shared = shared;
            pageBytes = pageBytes(address, bytes);
            lifetime = new AllocationRef(scope);
            anchor = scope;
            global = scope.equals(GLOBAL);
            cacheable = mayKeep(scope, pageBytes);
        }

        /**
         * The rights must be the same, or a peer that is to read would get a key with which it could write. Global memory is
         * known to be there only while some user needs every byte of it.
         */
        boolean serves(long start, long length, boolean forWriting) {
            return shared
                    && writable == forWriting
                    && (global ? start == address && length == bytes : start + length <= address + bytes);
        }

        @Override
        public long key() {
            return Integer.toUnsignedLong(region.remoteKey());
        }

        @Override
        public void release() {
            // No users means that the cache was closed under a transfer that never ended.
            if (users == 0 || --users > 0) {
                return;
            }
            anchor = null;
            releasedAt = ++releases;
            idleIndex = idle.size();
            idle.add(this);
            idleBytes += pageBytes;
            if (!cacheable) {
                evict(this);
            }
            while (idleBytes > idleLimitBytes || idle.size() > MOST_IDLE_ENTRIES) {
                evictOne();
            }
        }
    }
}
