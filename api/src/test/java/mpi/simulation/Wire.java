package mpi.simulation;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkLimits;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;

/** One direction of a simulated link. It fails the test if the engine breaks the transport contract. */
final class Wire implements Link, DirectAccess {
    private final Fabric fabric;
    private final Endpoint from;
    private final Endpoint to;
    private final ArrayDeque<byte[]> inFlight = new ArrayDeque<>();
    private final ArrayDeque<Integer> rounds = new ArrayDeque<>();
    private int unflushed;
    private int claimedBytes;
    private int transfersUnderWay;

    Wire(Fabric fabric, Endpoint from, Endpoint to) {
        this.fabric = fabric;
        this.from = from;
        this.to = to;
    }

    int sender() {
        return from.rank;
    }

    @Override
    public String transportName() {
        return "simulated";
    }

    @Override
    public LinkLimits limits() {
        return fabric.limits;
    }

    @Override
    public long claim(int bytes) {
        from.requireAlive();
        fabric.saboteur.step(from.rank, null);
        from.claimant = null;
        assertFalse(from.released.contains(to.rank), "the link has been released");
        assertTrue(bytes > 0 && bytes <= fabric.limits.maxFrameBytes(), "frame size");
        if (inFlight.size() + unflushed >= fabric.framesInFlight) {
            return FULL;
        }
        claimedBytes = bytes;
        from.claimant = this;
        return from.outgoingFrame.asSlice(0, bytes).fill((byte) 0xDD).address();
    }

    @Override
    public void commit() {
        fabric.saboteur.step(from.rank, null);
        assertSame(this, from.claimant, "the frame was abandoned, or never claimed");
        byte[] frame = from.outgoingFrame.asSlice(0, claimedBytes).toArray(ValueLayout.JAVA_BYTE);
        from.claimant = null;
        rounds.addLast(from.round + 1);
        if (unflushed > 0 || (fabric.lingers && fabric.random.nextInt(4) == 0)) {
            unflushed++;
            later(() -> {
                unflushed--;
                put(frame);
            });
        } else {
            put(frame);
        }
    }

    private void put(byte[] frame) {
        if (inFlight.isEmpty()) {
            to.arriving.add(this);
        }
        inFlight.addLast(frame);
        fabric.scheduler.wake(to.rank);
    }

    byte[] take() {
        byte[] frame = inFlight.removeFirst();
        to.round = Math.max(to.round, rounds.removeFirst());
        if (inFlight.isEmpty()) {
            to.arriving.remove(this);
        }
        fabric.scheduler.wake(from.rank);
        return frame;
    }

    private void later(Runnable chore) {
        from.chores.addLast(chore);
        fabric.scheduler.wake(from.rank);
    }

    @Override
    public boolean isFlushed() {
        return unflushed == 0;
    }

    @Override
    public DirectAccess directAccess() {
        return fabric.direct == Fabric.Direct.NONE ? null : this;
    }

    @Override
    public long minBytes() {
        return fabric.directMinBytes;
    }

    @Override
    public int minPieceBytes() {
        return fabric.minPieceBytes;
    }

    @Override
    public long bytesToRead(long messageBytes) {
        return switch (fabric.direct) {
            case READ -> messageBytes;
            case BOTH -> messageBytes / 2;
            case WRITE, NONE -> 0;
        };
    }

    @Override
    public Registration register(long address, long bytes, MemorySegment.Scope scope, boolean writable) {
        if (fabric.random.nextInt(8) == 0) {
            return null;
        }
        long key = fabric.random.nextLong();
        from.registered.put(key, new Endpoint.Range(address, bytes, writable));
        return new Registration() {
            @Override
            public long key() {
                return key;
            }

            @Override
            public void release() {
                assertNotNull(from.registered.remove(key), "released twice");
            }
        };
    }

    @Override
    public boolean tryRead(Registration local, long address, long key, long peerAddress, long bytes, Completion done) {
        return start(done, () -> {
            requireRegistered(to, key, peerAddress, bytes, false);
            requireRegistered(from, local.key(), address, bytes, true);
            NativeMemory.copy(peerAddress, address, bytes);
        });
    }

    @Override
    public boolean tryWrite(Registration local, long address, long key, long peerAddress, long bytes, Completion done) {
        return start(done, () -> {
            requireRegistered(from, local.key(), address, bytes, false);
            requireRegistered(to, key, peerAddress, bytes, true);
            NativeMemory.copy(address, peerAddress, bytes);
        });
    }

    /** Refuses, completes at once, or completes in a later poll. */
    private boolean start(Completion done, Runnable copy) {
        Runnable transfer = () -> {
            if (!to.dead) {
                copy.run();
                done.transferred();
            }
        };
        int fate = fabric.random.nextInt(3);
        if (fate == 0) {
            fabric.scheduler.wake(from.rank);
            return false;
        }
        if (fate == 1 && (transfersUnderWay == 0 || fabric.minPieceBytes == 0)) {
            transfer.run();
        } else {
            transfersUnderWay++;
            later(() -> {
                transfersUnderWay--;
                transfer.run();
            });
        }
        return true;
    }

    private static void requireRegistered(Endpoint owner, long key, long address, long bytes, boolean writing) {
        Endpoint.Range range = owner.registered.get(key);
        assertNotNull(range, "the memory is not registered");
        assertTrue(address >= range.address() && address + bytes <= range.address() + range.bytes(), "out of range");
        assertTrue(range.writable() || !writing, "the memory is registered for reading only");
    }

    @Override
    public boolean isOneSided() {
        return fabric.direct != Fabric.Direct.WRITE;
    }

    @Override
    public Registration expose(long address, long bytes) {
        return register(address, bytes, null, true);
    }
}
