package dev.verba.api.tooling;

import dev.verba.api.hook.Communicates.Flow;
import dev.verba.api.hook.Communicates.Side;
import dev.verba.api.hook.HookedRank;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.p2p.Arrival;
import mpi.Datatype;
import mpi.MPI;
import mpi.Message;
import mpi.Span;
import mpi.tool.Transfer;
import org.jspecify.annotations.Nullable;

/** Reads what one method sends, or what it receives, from a call's arguments. */
final class Direction {
    /** Where a call takes place. */
    record Scene(HookedRank rank, @Nullable Object handle, Communicator members, int jobSize, int root) {
        boolean isRoot() {
            return members.remote() == null ? root == members.rank() : root == MPI.ROOT;
        }
    }

    final Flow flow;
    final int bufferAt;
    final int countAt;
    final int typeAt;
    final int peerAt;
    final int tagAt;

    private final boolean sends;
    private final int partitionsAt;

    Direction(Side side, boolean sends, String partitions, Signature signature) {
        this.flow = side.flow();
        this.sends = sends;
        this.bufferAt = signature.placeOf(side.buffer());
        this.countAt = signature.placeOf(side.count());
        this.typeAt = signature.placeOf(side.type());
        this.peerAt = signature.placeOf(side.peer());
        this.tagAt = signature.placeOf(side.tag());
        this.partitionsAt = signature.placeOf(partitions);
    }

    boolean isRow() {
        return flow == Flow.ROW || flow == Flow.ROW_AT_ROOT || flow == Flow.LOCAL_ROW;
    }

    /** Where {@code whole} is given, it is the other direction, and this rank's own block of it is meant here. */
    @Nullable
    Transfer describe(Scene scene, @Nullable Object[] arguments, @Nullable Transfer whole) {
        boolean inRootGroup = scene.root == MPI.ROOT || scene.root == MPI.PROC_NULL;
        return switch (flow) {
            case NONE -> null;
            case ENVELOPE -> block(scene, arguments, null, 0, MPI.BYTE);
            case ONE -> one(scene, arguments, whole);
            case ONE_AT_ROOT -> scene.isRoot() ? one(scene, arguments, null) : null;
            case ONE_BESIDE_ROOT -> scene.isRoot() || inRootGroup ? null : one(scene, arguments, null);
            case ONE_FROM_MEMBERS -> inRootGroup ? null : one(scene, arguments, whole);
            case ROW -> row(scene, arguments, scene.members.peers().size(), null);
            case ROW_AT_ROOT ->
                scene.isRoot() ? row(scene, arguments, scene.members.peers().size(), null) : null;
            case LOCAL_ROW -> row(scene, arguments, scene.members.size(), null);
            case NEIGHBOURS -> {
                int[] neighbours = scene.rank.neighboursOf(scene.handle, sends);
                yield neighbours == null ? null : row(scene, arguments, neighbours.length, neighbours);
            }
        };
    }

    private @Nullable Transfer one(Scene scene, @Nullable Object[] arguments, @Nullable Transfer whole) {
        Object buffer = arguments[bufferAt];
        long count;
        if (whole != null && scene.members.rank() < whole.blocks()) {
            count = whole.count(scene.members.rank());
        } else if (buffer instanceof Span span) {
            count = span.count();
        } else {
            // An atomic operation has no count.
            count = countAt < 0 ? 1 : countOf(arguments[countAt], scene.members.rank());
            count *= partitionsAt < 0 ? 1 : countOf(arguments[partitionsAt], 0);
        }
        return typeOf(arguments, 0) instanceof Datatype type ? block(scene, arguments, buffer, count, type) : null;
    }

    private @Nullable Transfer block(
            Scene scene, @Nullable Object[] arguments, @Nullable Object buffer, long count, Datatype type) {
        int peer = peerAt >= 0 && arguments[peerAt] instanceof Integer given ? given : MPI.UNDEFINED;
        int tag = tagAt >= 0 && arguments[tagAt] instanceof Integer given ? given : MPI.UNDEFINED;
        if (scene.handle instanceof Message && peerAt < 0) {
            Arrival arrival = scene.rank.arrivalIn(scene.handle);
            peer = arrival == null ? MPI.PROC_NULL : arrival.source();
            tag = arrival == null ? MPI.ANY_TAG : arrival.tag();
        }
        long itemBytes = scene.rank.sizeOf(type);
        if (count < 0 || itemBytes < 0) {
            return null;
        }
        long bytes = peer == MPI.PROC_NULL ? 0 : count * itemBytes;
        int worldPeer = Description.worldRank(scene.members, scene.jobSize, peer);
        return new Block(memoryOf(buffer), offsetOf(buffer), count, type, bytes, peer, worldPeer, tag);
    }

    private @Nullable Transfer row(Scene scene, @Nullable Object[] arguments, int blocks, int @Nullable [] neighbours) {
        Object buffer = arguments[bufferAt];
        long[] counts = new long[blocks];
        Datatype[] types = new Datatype[blocks];
        long items = 0;
        long bytes = 0;
        for (int block = 0; block < blocks; block++) {
            Object type = typeOf(arguments, block);
            long itemBytes = scene.rank.sizeOf(type);
            if (countAt >= 0) {
                counts[block] = countOf(arguments[countAt], block);
            } else {
                counts[block] = buffer instanceof Span span ? span.count() / blocks : countOf(buffer, block);
            }
            if (counts[block] < 0 || (itemBytes < 0 && counts[block] > 0)) {
                return null;
            }
            types[block] = type instanceof Datatype given ? given : MPI.DATATYPE_NULL;
            items += counts[block];
            bytes += neighbours != null && neighbours[block] == MPI.PROC_NULL ? 0 : counts[block] * itemBytes;
        }
        return new Blockwise(memoryOf(buffer), offsetOf(buffer), items, bytes, counts, types);
    }

    private @Nullable Object typeOf(@Nullable Object[] arguments, int block) {
        Object holder = arguments[typeAt < 0 ? bufferAt : typeAt];
        if (holder instanceof Datatype) {
            return holder;
        }
        Object own = holder instanceof Object[] each && block < each.length ? each[block] : holder;
        return own instanceof Span span ? span.type() : own;
    }

    /** {@return -1 if there is no such count} */
    private static long countOf(@Nullable Object counts, int block) {
        if (counts instanceof Number count) {
            return count.longValue();
        }
        if (counts instanceof int[] each && block < each.length) {
            return each[block];
        }
        if (counts instanceof long[] each && block < each.length) {
            return each[block];
        }
        if (counts instanceof Span[] each && block < each.length) {
            return each[block] == null ? 0 : each[block].count();
        }
        return -1;
    }

    private static @Nullable Object memoryOf(@Nullable Object buffer) {
        return buffer instanceof Span span ? span.memory() : buffer;
    }

    private static long offsetOf(@Nullable Object buffer) {
        return buffer instanceof Span span ? span.offsetBytes() : 0;
    }
}
