package dev.verba.transport.rdma;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.memory.Registration;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.verbs.Device;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransfersTest extends OnStrictFabric {
    @ParameterizedTest
    @EnumSource
    void readsAndWritesOfAnySizeAreCutToWhatTheCardsTake(Profile profile) throws Exception {
        Node near = open(profile);
        Node far = open(profile);
        connect(near, far);
        DirectAccess here = near.link(far).directAccess();
        DirectAccess there = far.link(near).directAccess();
        for (int bytes : new int[] {1, 100_000, 100_001, 1 << 20, (5 << 20) + 1}) {
            try (Arena arena = Arena.ofConfined()) {
                byte[] data = new byte[bytes];
                new Random(bytes).nextBytes(data);
                MemorySegment source = arena.allocateFrom(JAVA_BYTE, data);
                MemorySegment read = arena.allocate(bytes);
                MemorySegment written = arena.allocate(bytes);
                Registration from = here.register(source.address(), bytes, arena.scope(), false);
                Registration readInto = there.register(read.address(), bytes, arena.scope(), true);
                Registration writeInto = there.register(written.address(), bytes, arena.scope(), true);
                List<Long> mismatches = new ArrayList<>();

                fabric.pause(true);
                assertTrue(there.tryRead(
                        readInto,
                        read.address(),
                        from.key(),
                        source.address(),
                        bytes,
                        () -> mismatches.add(source.mismatch(read))));
                assertTrue(here.tryWrite(
                        from,
                        source.address(),
                        writeInto.key(),
                        written.address(),
                        bytes,
                        () -> mismatches.add(source.mismatch(written))));
                settle(near, far);
                assertEquals(List.of(), mismatches);
                fabric.pause(false);
                exchangeFrames(near, far);

                assertEquals(List.of(-1L, -1L), mismatches);
                List.of(from, readInto, writeInto).forEach(Registration::release);
            }
        }
        assertEquals(5, far.counter("rdma_reads"));
        assertEquals(5, near.counter("rdma_writes"));
    }

    @Test
    void aFullQueueRefusesATransferAndACompletionMayStartTheNext() throws Exception {
        Node near = open(Profile.SMALL);
        Node far = open(Profile.SMALL);
        connect(near, far);
        try (Arena arena = Arena.ofConfined()) {
            int bytes = 2_000_000;
            long source = arena.allocate(bytes).address();
            long target = arena.allocate(bytes).address();
            DirectAccess direct = near.link(far).directAccess();
            Registration local = direct.register(source, bytes, arena.scope(), false);
            long key = far.link(near)
                    .directAccess()
                    .register(target, bytes, arena.scope(), true)
                    .key();
            List<String> done = new ArrayList<>();
            assertTrue(direct.tryWrite(local, source, key, target, bytes, () -> {
                done.add("first");
                assertTrue(direct.tryWrite(local, source, key, target, bytes, () -> done.add("second")));
            }));
            assertFalse(direct.tryWrite(local, source, key, target, 1, () -> done.add("refused")));
            settle(near);
            assertEquals(List.of("first", "second"), done);
        }
    }

    @Test
    void memoryThatComesBackAtTheSameAddressGetsNewPages() throws Exception {
        Node near = open(Profile.INFINIBAND);
        Node far = open(Profile.INFINIBAND);
        connect(near, far);
        MemorySegment pages = Arena.ofAuto().allocate(2000);
        for (byte life = 1; life <= 3; life++) {
            try (Arena arena = Arena.ofConfined()) {
                long source = pages.asSlice(0, 1000).fill(life).address();
                DirectAccess direct = near.link(far).directAccess();
                Registration from = far.link(near).directAccess().register(source, 1000, arena.scope(), false);
                Registration into = direct.register(source + 1000, 1000, arena.scope(), true);
                assertTrue(direct.tryRead(into, source + 1000, from.key(), source, 1000, () -> {}));
                settle(near);
                assertEquals(life, pages.get(JAVA_BYTE, 1999));
                List.of(from, into).forEach(Registration::release);
            }
            List.of(near, far).forEach(node -> node.host.unmap(pages.address(), pages.byteSize()));
        }
    }

    @Test
    void aCardThatCannotReadLeavesItAllToTheSender() throws Exception {
        Host host = fabric.addHost(Profile.ROCE);
        host.adapter().attributes = new Device.Attributes(true, 1, 1000, 1000, 100, 0, 0);
        Node near = open(host, Map.of());
        Node far = open(Profile.ROCE);
        connect(near, far);
        assertEquals(0, near.link(far).directAccess().bytesToRead(1 << 20));
        assertEquals(0, far.link(near).directAccess().bytesToRead(1 << 20));
    }
}
