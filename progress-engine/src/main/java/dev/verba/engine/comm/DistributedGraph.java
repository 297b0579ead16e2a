package dev.verba.engine.comm;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.p2p.Send;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A graph topology of which each rank knows only its own edges. */
public final class DistributedGraph implements VirtualTopology {
    /** An edge travels to each of its ends as three ints: which way it leads, the other end, and the weight. */
    private static final int EDGE_INTS = 3;

    private static final int INCOMING = 0;
    private static final int OUTGOING = 1;

    private final Neighbours neighbours;
    public final int[] sourceWeights;
    public final int[] destWeights;
    public final boolean weighted;

    private DistributedGraph(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destWeights, boolean weighted) {
        this.neighbours = new Neighbours(sources, destinations, false);
        this.sourceWeights = sourceWeights;
        this.destWeights = destWeights;
        this.weighted = weighted;
    }

    /** {@return the graph of a rank that gives its own edges} Weights are null if there are none. */
    public static DistributedGraph adjacent(
            Communicator comm,
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destWeights) {
        int[] from = ranks(comm, "sources", sources, Mistake.requireGiven(sources, ErrorClass.ARG, "sources").length);
        int[] to = ranks(
                comm,
                "destinations",
                destinations,
                Mistake.requireGiven(destinations, ErrorClass.ARG, "destinations").length);
        return new DistributedGraph(
                from,
                weights("sourceWeights", sourceWeights, from.length),
                to,
                weights("destWeights", destWeights, to.length),
                sourceWeights != null || destWeights != null);
    }

    /** {@return this rank's part of the edges that all ranks give} They are ordered by the rank that gave them. */
    public static DistributedGraph gather(
            Communicator comm, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        int[] edges = exchange(comm, byEnd(comm, sources, degrees, destinations, weights));
        return new DistributedGraph(
                column(edges, INCOMING, 1),
                column(edges, INCOMING, 2),
                column(edges, OUTGOING, 1),
                column(edges, OUTGOING, 2),
                weights != null);
    }

    private static Map<Integer, IntStream.Builder> byEnd(
            Communicator comm, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        int[] from = ranks(comm, "sources", sources, Mistake.requireGiven(sources, ErrorClass.ARG, "sources").length);
        int[] counts = naturals("degrees", Mistake.requireGiven(degrees, ErrorClass.ARG, "degrees"), from.length);
        int[] to = ranks(
                comm,
                "destinations",
                destinations,
                Arrays.stream(counts).asLongStream().sum());
        int[] costs = weights("weights", weights, to.length);
        Map<Integer, IntStream.Builder> byEnd = new HashMap<>();
        int edge = 0;
        for (int i = 0; i < from.length; i++) {
            for (int end = edge + counts[i]; edge < end; edge++) {
                byEnd.computeIfAbsent(from[i], _ -> IntStream.builder())
                        .add(OUTGOING)
                        .add(to[edge])
                        .add(costs[edge]);
                byEnd.computeIfAbsent(to[edge], _ -> IntStream.builder())
                        .add(INCOMING)
                        .add(from[i])
                        .add(costs[edge]);
            }
        }
        return byEnd;
    }

    private static int[] exchange(Communicator comm, Map<Integer, IntStream.Builder> byEnd) {
        // A communicator of their own keeps these messages apart from those of other threads' calls.
        Channel mail = comm.withContext(comm.newContext()).needingAll(_ -> {}).channel();
        int[] lengths = new int[comm.size()];
        List<Send> sends = new ArrayList<>();
        byEnd.forEach((rank, builder) -> {
            int[] edges = builder.build().toArray();
            lengths[rank] = edges.length;
            sends.add(mail.sendArray(edges, rank, 0));
            sends.getLast().start();
        });
        mail.run(mail.allToAll(lengths));
        IntStream.Builder all = IntStream.builder();
        for (int rank = 0; rank < comm.size(); rank++) {
            if (lengths[rank] > 0) {
                int[] edges = new int[lengths[rank]];
                mail.awaitArray(edges, rank, comm.group().peer(rank), 0);
                Arrays.stream(edges).forEach(all);
            }
        }
        sends.forEach(mail::finish);
        return all.build().toArray();
    }

    private static int[] column(int[] edges, int way, int field) {
        return IntStream.range(0, edges.length / EDGE_INTS)
                .filter(edge -> edges[edge * EDGE_INTS] == way)
                .map(edge -> edges[edge * EDGE_INTS + field])
                .toArray();
    }

    private static int[] ranks(Communicator comm, String name, int[] given, long count) {
        int[] ranks = leading(name, Mistake.requireGiven(given, ErrorClass.ARG, name), count);
        for (int i = 0; i < ranks.length; i++) {
            if (ranks[i] < 0 || ranks[i] >= comm.size()) {
                throw new Mistake(
                        ErrorClass.ARG,
                        name + "[" + i + "] is " + ranks[i] + ". Use ranks 0 to " + (comm.size() - 1) + ".");
            }
        }
        return ranks;
    }

    private static int[] weights(String name, int @Nullable [] given, int count) {
        return given == null ? IntStream.generate(() -> 1).limit(count).toArray() : naturals(name, given, count);
    }

    private static int[] naturals(String name, int[] given, int count) {
        int[] values = leading(name, given, count);
        for (int i = 0; i < count; i++) {
            if (values[i] < 0) {
                throw new Mistake(ErrorClass.ARG, name + "[" + i + "] is " + values[i] + ". Use 0 or more.");
            }
        }
        return values;
    }

    private static int[] leading(String name, int[] given, long count) {
        VirtualTopology.requireLength(name, given.length, count, "nodes or edges");
        return Arrays.copyOf(given, (int) count);
    }

    @Override
    public int ranksUsed(int available) {
        return available;
    }

    @Override
    public Neighbours neighboursOf(int rank) {
        return neighbours;
    }
}
