package mpi.simulation;

import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.Network;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;

/** One rank's end of the {@link Fabric}. */
final class Endpoint implements Network, Deaths {
    record Range(long address, long bytes, boolean writable) {}

    final int rank;
    final MemorySegment outgoingFrame;
    final Map<Long, Range> registered = new HashMap<>();

    /** The wires that have frames for this rank. */
    final List<Wire> arriving = new ArrayList<>();

    /** What this rank's next polls will do, in order: flush frames, finish transfers. */
    final ArrayDeque<Runnable> chores = new ArrayDeque<>();

    /** The wire whose claim is open, if any. */
    Wire claimant;

    boolean dead;
    int round;
    final List<Integer> untoldDeaths = new ArrayList<>();
    final Set<Integer> released = new HashSet<>();
    private IntConsumer mourner;

    private final Fabric fabric;
    private final MemorySegment incomingFrame;
    private final Map<Integer, Wire> wires = new HashMap<>();

    Endpoint(Fabric fabric, int rank) {
        this.fabric = fabric;
        this.rank = rank;
        outgoingFrame = Arena.ofAuto().allocate(fabric.limits.maxFrameBytes());
        incomingFrame = Arena.ofAuto().allocate(fabric.limits.maxFrameBytes() + Long.BYTES);
    }

    @Override
    public Link link(int peer) {
        if (!wires.containsKey(peer) && fabric.random.nextBoolean()) {
            fabric.scheduler.wake(rank);
            return null;
        }
        return wires.computeIfAbsent(peer, _ -> new Wire(fabric, this, fabric.endpoint(peer)));
    }

    @Override
    public int poll(FrameSink sink) {
        requireAlive();
        claimant = null;
        fabric.scheduler.beginPoll(rank);
        fabric.saboteur.step(rank, sink);
        int work = 0;
        if (!untoldDeaths.isEmpty() && fabric.random.nextInt(4) == 0) {
            mourner.accept(untoldDeaths.remove(/* index */ fabric.random.nextInt(untoldDeaths.size())));
            work++;
        }
        for (int tries = fabric.random.nextInt(4); tries > 0; tries--) {
            if (!chores.isEmpty() && fabric.random.nextBoolean()) {
                chores.removeFirst().run();
                work++;
            } else if (!arriving.isEmpty()) {
                deliver(arriving.get(fabric.random.nextInt(arriving.size())), sink);
                work++;
            }
        }
        if (!chores.isEmpty() || !arriving.isEmpty() || !untoldDeaths.isEmpty()) {
            fabric.scheduler.wake(rank);
        }
        return work;
    }

    /** The closes of try blocks still run in a rank that has been killed. */
    void requireAlive() {
        if (dead) {
            throw new Scheduler.Killed();
        }
    }

    private void deliver(Wire wire, FrameSink sink) {
        byte[] bytes = wire.take();
        fabric.saboteur.step(rank, sink);
        MemorySegment frame = incomingFrame.asSlice(fabric.random.nextInt(Long.BYTES), bytes.length);
        frame.copyFrom(MemorySegment.ofArray(bytes));
        sink.onFrame(wire.sender(), frame.address(), bytes.length);
        frame.fill((byte) 0xEE);
    }

    @Override
    public void close() {}

    @Override
    public void release(int peer) {
        released.add(peer);
    }

    @Override
    public void watch(IntConsumer listener) {
        mourner = listener;
    }

    @Override
    public boolean suspect(int peer, String reason) {
        return false;
    }
}
