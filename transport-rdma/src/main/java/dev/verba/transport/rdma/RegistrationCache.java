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
import org.jspecify.annotations.Nullable;

/**
 * Keeps user memory registered between messages, dropping the least recently used first.
 *
 * <p>An address says nothing by itself: once memory is freed and allocated again, the card would go on using the old
 * pages. So an entry serves only its own scope, while that is alive. The global scope outlives the memory that it is
 * put on, and is never cached. An idle entry does not keep its memory from the garbage collector: see {@link AllocationRef}.
 */
final class RegistrationCache implements AutoCloseable {
    /** Searching this many costs less than the smallest transfer takes. */
    private static final int MOST_IDLE_ENTRIES = 512;

    private static final MemorySegment.Scope GLOBAL = Arena.global().scope();

    private final ProtectionDomain domain;
    private final long idleLimitBytes;
    private final long pinnedLimitBytes;

    /** An access flag, or 0. Windows go without, since a program may watch one while a peer writes to it. */
    private final int messageOrdering;

    private final Counter hits;
    private final Counter misses;

    /** Every registration, in use or idle, with the most recently used last. */
    private final ArrayList<Entry> entries = new ArrayList<>();

    private long pinnedBytes;
    private long idleBytes;
    private int idleEntries;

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
        for (int i = entries.size() - 1; i >= 0; i--) {
            Entry entry = entries.get(i);
            if (entry.serves(address, bytes, writable) && entry.lifetime.isOf(scope)) {
                return reuse(i, scope);
            }
        }
        misses.increment();
        dropFreedMemory();
        return register(address, bytes, scope, writable, messageOrdering);
    }

    /** The same for a buffer's next bytes. One that was here before is known without its scope, which would allocate. */
    @Nullable
    Registration acquire(UserMemory data, long bytes, boolean writable) {
        long address = data.rawAddress();
        Object owner = Objects.requireNonNull(data.owner());
        for (int i = entries.size() - 1; i >= 0; i--) {
            Entry entry = entries.get(i);
            if (entry.serves(address, bytes, writable) && entry.lifetime.isOfOwner(owner)) {
                return reuse(i, owner);
            }
        }
        Registration found = acquire(address, bytes, Objects.requireNonNull(data.scope()), writable);
        if (found instanceof Entry entry) {
            entry.lifetime.ownedBy(owner);
        }
        return found;
    }

    private Entry reuse(int index, Object anchor) {
        hits.increment();
        Entry entry = entries.remove(index);
        entries.add(entry);
        entry.anchor = anchor;
        if (entry.users++ == 0) {
            idleBytes -= entry.pageBytes;
            idleEntries--;
        }
        return entry;
    }

    /** {@return a writable registration of exactly the range, which serves nothing else and ends with its release} */
    @Nullable
    Registration acquireUnshared(long address, long bytes) {
        dropFreedMemory();
        return register(address, bytes, GLOBAL, true, 0);
    }

    private @Nullable Entry register(
            long address, long bytes, MemorySegment.Scope scope, boolean writable, int ordering) {
        long pageBytes = (Math.ceilDiv(address + bytes, Platform.PAGE_BYTES) - address / Platform.PAGE_BYTES)
                * Platform.PAGE_BYTES;
        if (pinnedBytes - idleBytes + pageBytes > pinnedLimitBytes) {
            return null;
        }
        while (pinnedBytes + pageBytes > pinnedLimitBytes) {
            evictOldest();
        }
        int access =
                IBV_ACCESS_REMOTE_READ | ordering | (writable ? IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE : 0);
        while (true) {
            try {
                Entry entry =
                        new Entry(domain.register(address, bytes, access), address, bytes, pageBytes, scope, writable);
                entries.add(entry);
                pinnedBytes += pageBytes;
                return entry;
            } catch (VerbsException e) {
                if (!e.mayBeLockedMemoryLimit() || idleEntries == 0) {
                    return null;
                }
                long targetBytes = idleBytes - pageBytes;
                do {
                    evictOldest();
                } while (idleEntries > 0 && idleBytes > targetBytes);
            }
        }
    }

    /** Unpins what its owner has freed or dropped, which also takes the peers' rights to it away. */
    void dropFreedMemory() {
        for (int i = entries.size() - 1; i >= 0; i--) {
            Entry entry = entries.get(i);
            if (entry.users == 0 && entry.lifetime.isOver()) {
                evict(i);
            }
        }
    }

    private void evictOldest() {
        int oldest = 0;
        while (entries.get(oldest).users > 0) {
            oldest++;
        }
        evict(oldest);
    }

    private void evict(int index) {
        Entry entry = entries.remove(index);
        idleEntries--;
        idleBytes -= entry.pageBytes;
        pinnedBytes -= entry.pageBytes;
        entry.region.close();
    }

    @Override
    public void close() {
        for (Entry entry : entries) {
            entry.users = 0;
            entry.region.close();
        }
        entries.clear();
    }

    private final class Entry implements Registration {
        final MemoryRegion region;
        final long address;
        final long bytes;
        final long pageBytes;
        final AllocationRef lifetime;
        final boolean writable;
        final boolean cacheable;
        int users = 1;

        /** Keeps the memory from the garbage collector while it is in use. */
        @SuppressWarnings("UnusedVariable")
        @Nullable
        Object anchor;

        Entry(
                MemoryRegion region,
                long address,
                long bytes,
                long pageBytes,
                MemorySegment.Scope scope,
                boolean writable) {
            this.region = region;
            this.address = address;
            this.bytes = bytes;
            this.pageBytes = pageBytes;
            lifetime = new AllocationRef(scope);
            anchor = scope;
            this.writable = writable;
            cacheable = !scope.equals(GLOBAL) && pageBytes <= idleLimitBytes;
        }

        /** The rights must be the same, or a peer that is to read would get a key with which it could write. */
        boolean serves(long start, long length, boolean forWriting) {
            return start >= address && start + length <= address + bytes && cacheable && writable == forWriting;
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
            idleEntries++;
            idleBytes += pageBytes;
            if (!cacheable) {
                evict(entries.lastIndexOf(this));
            }
            while (idleBytes > idleLimitBytes || idleEntries > MOST_IDLE_ENTRIES) {
                evictOldest();
            }
        }
    }
}
