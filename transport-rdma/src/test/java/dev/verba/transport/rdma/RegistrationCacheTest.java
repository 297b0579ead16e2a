package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_READ;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import dev.verba.datatype.memory.UserMemory;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.params.Params;
import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.strict.StrictDomain;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RegistrationCacheTest extends OnStrictFabric {
    private static final long MIB = 1 << 20;

    private final Host host = fabric.addHost(Profile.ROCE);
    private final Diagnostics diagnostics = new Diagnostics(0, _ -> {});
    private final MemorySegment.Scope scope = Arena.ofAuto().scope();
    private RegistrationCache cache;

    private void limit(long idleBytes, long pinnedBytes) throws VerbsException {
        cache = new RegistrationCache(host.open("mlx5_0").allocateDomain(), idleBytes, pinnedBytes, 0, diagnostics);
    }

    @BeforeEach
    void withoutLimits() throws VerbsException {
        limit(Long.MAX_VALUE, Long.MAX_VALUE);
    }

    /** {@return the key of a range that is used once} The double touches no memory on registering, so none is real. */
    private long use(long address, long bytes, MemorySegment.Scope owner, boolean writable) {
        Registration registration = cache.acquire(address, bytes, owner, writable);
        registration.release();
        return registration.key();
    }

    private void use(int... mebibytes) {
        IntStream.of(mebibytes).forEach(at -> use(at * MIB, MIB, scope, true));
    }

    private List<Integer> pinned() {
        return host.opened(StrictDomain.Region.class).stream()
                .map(region -> (int) (region.address / MIB))
                .toList();
    }

    @Test
    void anUnsharedRegistrationIsExactAndEndsWithItsRelease() {
        long wider = use(MIB, 4 * MIB, scope, true);
        Registration window = cache.acquireUnshared(2 * MIB, 100);
        assertNotEquals(wider, window.key());
        assertEquals(100, host.opened(StrictDomain.Region.class).getLast().bytes);
        assertNotEquals(window.key(), use(2 * MIB, 100, Arena.global().scope(), true));
        assertEquals(List.of(1, 2), pinned());
        window.release();
        assertEquals(List.of(1), pinned());
    }

    @Test
    void aRangeWithinAnEarlierOneIsAHit() {
        long key = use(MIB, MIB, scope, true);
        assertEquals(key, use(MIB, MIB, scope, true));
        assertEquals(key, use(MIB + 5, 1000, scope, true));
        assertNotEquals(key, use(MIB - 1, 1000, scope, true));
        assertNotEquals(key, use(MIB + 1, MIB, scope, true));
        assertEquals(Map.of("rdma_cache_hits", 2L, "rdma_cache_misses", 3L), diagnostics.counters());
    }

    @Test
    void theSameAddressInAnotherLifeIsRegisteredAnew() {
        Arena arena = Arena.ofConfined();
        long key = use(MIB, MIB, arena.scope(), true);
        arena.close();
        assertNull(cache.acquire(MIB, MIB, arena.scope(), true));
        assertNotEquals(key, use(MIB, MIB, scope, true));
        assertEquals(List.of(1), pinned());
    }

    @Test
    void aDirectBufferIsKnownAgain() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(100);
        long key = use(MIB, MIB, MemorySegment.ofBuffer(buffer).scope(), true);
        assertEquals(key, use(MIB, MIB, MemorySegment.ofBuffer(buffer).scope(), true));
        assertNotEquals(
                key,
                use(
                        MIB,
                        MIB,
                        MemorySegment.ofBuffer(ByteBuffer.allocateDirect(100)).scope(),
                        true));
    }

    private long use(MemorySegment buffer) {
        Cursor data = new Cursor();
        data.open(buffer, buffer.byteSize(), Type.of(Primitive.BYTE).compile(), true);
        Registration registration = cache.acquire(data, buffer.byteSize(), true);
        registration.release();
        return registration.key();
    }

    @Test
    @SuppressWarnings("restricted")
    void aBufferIsKnownByItsObjectButNotByItsAddress() {
        MemorySegment memory = Arena.ofAuto().allocate(100);
        long key;
        try (Arena first = Arena.ofShared()) {
            MemorySegment buffer = memory.reinterpret(first, null);
            key = use(buffer);
            assertEquals(key, use(buffer));
            assertEquals(key, use(buffer.asSlice(10)));
        }
        assertNotEquals(key, use(memory));
        assertEquals(Map.of("rdma_cache_hits", 2L, "rdma_cache_misses", 2L), diagnostics.counters());
    }

    @Test
    void theGlobalScopeIsNeverCached() {
        for (MemorySegment.Scope global :
                List.of(Arena.global().scope(), MemorySegment.ofAddress(MIB).scope())) {
            Registration held = cache.acquire(MIB, MIB, global, true);
            assertNotEquals(held.key(), use(MIB, MIB - 1, global, true));
            assertEquals(held.key(), use(MIB, MIB, global, true), "its holder answers for the same bytes");
            held.release();
            assertEquals(List.of(), pinned());
        }
    }

    @Test
    void whatIsOnlyReadGetsNoRightToWrite() {
        assertNotEquals(use(MIB, MIB, scope, true), use(MIB, 1000, scope, false));
        StrictDomain.Region region = host.opened(StrictDomain.Region.class).getLast();
        assertEquals(IBV_ACCESS_REMOTE_READ, region.access);
        assertEquals(1000, region.bytes);
    }

    @Test
    void theOlderOfTwoGoesFirstAndNeverOneInUse() throws Exception {
        limit(MIB, Long.MAX_VALUE);
        Registration held = cache.acquire(9 * MIB, MIB, scope, true);
        use(1, 2, 1, 3);
        assertEquals(List.of(9, 3), pinned());
        held.release();
        assertEquals(List.of(9), pinned());
        use(10 * MIB, 3 * MIB, scope, true);
        assertEquals(List.of(9), pinned(), "one too large to keep displaces nothing");
    }

    @Test
    void userMemoryKeepsToItsShareOfTheLimit() throws Exception {
        limit(Long.MAX_VALUE, 2 * MIB);
        use(1, 2, 3);
        assertNull(cache.acquire(10 * MIB, 3 * MIB, scope, true));
        assertEquals(List.of(2, 3), pinned());
    }

    @Test
    void aRefusalEvictsAndRetriesAndThenGivesUp() {
        host.lockedMemoryLimit = 3 * MIB;
        use(1, 2, 3, 4);
        assertEquals(3, pinned().size());
        assertNotNull(cache.acquire(4 * MIB, MIB, scope, true));
        assertNull(cache.acquire(10 * MIB, 3 * MIB, scope, true));
        assertEquals(List.of(4), pinned());
    }

    @Test
    void aRefusalThatEvictingCannotCureEvictsNothing() {
        use(1);
        host.faults.failNext("ibv_reg_mr");
        assertNull(cache.acquire(2 * MIB, MIB, scope, true));
        assertEquals(List.of(1), pinned());
    }

    @Test
    void thousandsOfSlicesAreEachRegisteredOnce() {
        for (int round = 0; round < 5; round++) {
            use(IntStream.rangeClosed(1, 2000).toArray());
        }
        assertEquals(Map.of("rdma_cache_hits", 8000L, "rdma_cache_misses", 2000L), diagnostics.counters());
    }

    @Test
    void aCycleThatIsATenthTooLongStillMostlyHits() throws Exception {
        limit(100 * MIB, Long.MAX_VALUE);
        for (int round = 0; round < 20; round++) {
            use(IntStream.rangeClosed(1, 110).toArray());
        }
        assertEquals(100, pinned().size());
        long hits = diagnostics.counter("rdma_cache_hits").value();
        assertTrue(hits > 20 * 110 * 2 / 3, hits + " hits");
    }

    @Test
    void aMessageThatCannotBeKeptIsRegisteredOnlyIfItIsLong() throws Exception {
        UserMemory global = new Placed(MemorySegment.ofAddress(MIB), MIB);
        assertNull(cache.acquire(global, MIB, true));
        cache.acquire(global, MIB + 1, true).release();
        limit(0, Long.MAX_VALUE);
        UserMemory tooLarge = new Placed(ByteBuffer.allocateDirect(1), MIB);
        assertNull(cache.acquire(tooLarge, MIB, true));
        cache.acquire(tooLarge, MIB + 1, true).release();
        assertEquals(2, host.faults.counts().get("ibv_reg_mr"));
    }

    @Test
    void pollingUnpinsWhatItsOwnerFreed() throws Exception {
        Node near = open(Profile.ROCE);
        Node far = open(Profile.ROCE);
        connect(near, far);
        long before = near.host.pinnedBytes();
        try (Arena arena = Arena.ofConfined()) {
            near.link(far)
                    .directAccess()
                    .register(MIB, MIB, arena.scope(), true)
                    .release();
            assertEquals(before + MIB, near.host.pinnedBytes());
        }
        while (near.host.pinnedBytes() != before) {
            near.poll();
            Thread.sleep(0);
        }
    }

    /** A buffer that claims to lie at a set address, as a new one may where an old one was freed. */
    private record Placed(Object owner, long rawAddress) implements UserMemory {
        @Override
        public MemorySegment.Scope scope() {
            return (owner instanceof ByteBuffer buffer ? MemorySegment.ofBuffer(buffer) : (MemorySegment) owner)
                    .scope();
        }
    }

    private long useAtOneAddress(Object buffer) {
        Registration registration = cache.acquire(new Placed(buffer, MIB), MIB, true);
        registration.release();
        return registration.key();
    }

    static List<Named<Supplier<Object>>> collectedBuffers() {
        return List.of(
                Named.of("direct buffer", () -> ByteBuffer.allocateDirect(100)),
                Named.of("its segment", () -> MemorySegment.ofBuffer(ByteBuffer.allocateDirect(100))),
                Named.of("automatic arena", () -> Arena.ofAuto().allocate(100)),
                Named.of("its buffer", () -> Arena.ofAuto().allocate(100).asByteBuffer()));
    }

    @ParameterizedTest
    @MethodSource("collectedBuffers")
    void anEntryLastsJustAsLongAsTheProgramHoldsItsBuffer(Supplier<Object> allocator) {
        Object buffer = allocator.get();
        long key = useAtOneAddress(buffer);
        System.gc();
        cache.dropFreedMemory();
        assertEquals(key, useAtOneAddress(buffer));
        assertEquals(
                key,
                useAtOneAddress(
                        buffer instanceof ByteBuffer bytes ? bytes.slice() : ((MemorySegment) buffer).asSlice(0)));

        WeakReference<Object> dropped = new WeakReference<>(buffer);
        buffer = null;
        System.gc();
        assertNull(dropped.get());
        Object successor = allocator.get();
        assertNotEquals(key, useAtOneAddress(successor));
        assertEquals(List.of(1), pinned());
        useAtOneAddress(successor);
        assertEquals(2, diagnostics.counter("rdma_cache_misses").value());
    }

    @ParameterizedTest
    @MethodSource("collectedBuffers")
    void aBufferInUseIsNotCollected(Supplier<Object> allocator) {
        Object buffer = allocator.get();
        useAtOneAddress(buffer);
        Registration inUse = cache.acquire(new Placed(buffer, MIB), MIB, true);
        WeakReference<Object> dropped = new WeakReference<>(buffer);
        buffer = null;
        System.gc();
        assertFalse(dropped.refersTo(null));
        inUse.release();
        System.gc();
        cache.dropFreedMemory();
        assertEquals(List.of(), pinned());
    }

    @Test
    void onlyTheDefaultSizeIsSharedAmongAHostsRanks() {
        assertEquals(1024 * MIB, RdmaParams.cacheBytes(Params.of(Map.of()), 16));
        assertEquals(64 * MIB, RdmaParams.cacheBytes(Params.of(Map.of()), 256));
        assertEquals(1024 * MIB, RdmaParams.cacheBytes(Params.of(Map.of("btl_rdma_cache_size", "1g")), 256));
    }
}
