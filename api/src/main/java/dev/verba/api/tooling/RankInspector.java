package dev.verba.api.tooling;

import dev.verba.api.hook.HookedRank;
import dev.verba.datatype.Coverage;
import dev.verba.datatype.DatatypeException;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import dev.verba.engine.Engine;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.membership.BlockedThreads;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.Info;
import mpi.MPI;
import mpi.tool.Call;
import mpi.tool.Footprint;
import mpi.tool.Inspector;
import mpi.tool.Transfer;
import mpi.tool.TypeSignature;
import org.jspecify.annotations.Nullable;

/** Answers a tool's questions about one rank's handles. */
record RankInspector(HookedRank rank, Engine engine, int level) implements Inspector {
    @Override
    public @Nullable TypeSignature signatureOf(Datatype datatype) {
        Type type = rank.typeOf(datatype);
        return type == null ? null : new Types(type);
    }

    @Override
    public @Nullable Footprint footprintOf(Transfer transfer) {
        Type type = rank.typeOf(transfer.type());
        try {
            return type == null
                    ? null
                    : new Memory(
                            new Coverage(transfer.buffer(), transfer.offsetBytes(), transfer.count(), type.compile()));
        } catch (DatatypeException refused) {
            return null;
        }
    }

    @Override
    public @Nullable Members membersOf(@Nullable Object handle) {
        Communicator members = rank.communicatorOf(handle);
        return members == null
                ? null
                : new Members(members.context(), worldRanks(members.group()), worldRanks(members.remote()));
    }

    private List<Integer> worldRanks(@Nullable ProcessGroup group) {
        int jobSize = engine.bootstrap().size();
        return group == null
                ? List.of()
                : IntStream.range(0, group.size())
                        .map(group::peer)
                        .mapToObj(peer -> peer < jobSize ? peer : MPI.UNDEFINED)
                        .toList();
    }

    @Override
    public int @Nullable [] neighboursOf(Comm comm, boolean destinations) {
        int[] neighbours = rank.neighboursOf(comm, destinations);
        return neighbours == null ? null : neighbours.clone();
    }

    @Override
    public Object identityOf(Object handle) {
        return rank.identityOf(handle);
    }

    @Override
    public boolean isUnderstood(Info info, String key) {
        return rank.isUnderstood(info, key);
    }

    @Override
    public @Nullable Set<Call> originsOfFutures() {
        Set<Call> origins = new HashSet<>();
        for (Object request : rank.requestsOfFutures()) {
            Call origin = ToolCall.originOf(request, rank, level);
            if (origin == null) {
                return null;
            }
            origins.add(origin);
        }
        return origins;
    }

    @Override
    public boolean mayCommunicate() {
        return !engine.lock().isHeldHere();
    }

    @Override
    public void releaseCloses(int worldRank) {
        try (var _ = engine.lock().enter()) {
            engine.messenger().closes().release(worldRank);
        }
    }

    @Override
    public boolean areClosesReleased() {
        return engine.messenger().closes().areReleased();
    }

    @Override
    public @Nullable ThreadGroup threadGroup() {
        return rank.threadGroup();
    }

    @Override
    public OptionalLong idleStamp(Set<Thread> except, boolean daemonsToo) {
        return BlockedThreads.stampAmongBlockedRanks(rank.threadGroup(), except, daemonsToo);
    }

    private record Types(Type type) implements TypeSignature {
        @Override
        public long itemBytes() {
            return type.size();
        }

        @Override
        public long hash(long bytes) {
            return type.signatureHash(bytes);
        }

        @Override
        public String describe(long count) {
            return type.signatureText(count);
        }

        @Override
        public boolean isUntyped() {
            Primitive element = type.compile().element();
            return element == Primitive.BYTE || element == Primitive.PACKED;
        }

        @Override
        public @Nullable Class<?> elementType() {
            Primitive base = type.base();
            if (base == null || base.isPair() || isUntyped()) {
                return null;
            }
            return switch (base.carrier()) {
                case BOOLEAN -> boolean.class;
                case CHAR -> char.class;
                case SHORT -> short.class;
                case INT -> int.class;
                case LONG -> long.class;
                case FLOAT -> float.class;
                case DOUBLE -> double.class;
                default -> byte.class;
            };
        }
    }

    private record Memory(Coverage coverage) implements Footprint {
        @Override
        public @Nullable Object home() {
            return coverage.home();
        }

        @Override
        public long low() {
            return coverage.low();
        }

        @Override
        public long high() {
            return coverage.high();
        }

        @Override
        public boolean overlaps(Footprint other) {
            return coverage.overlaps(((Memory) other).coverage);
        }

        @Override
        public long checksum() {
            return coverage.checksum();
        }
    }
}
