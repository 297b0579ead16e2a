package dev.verba.engine.collective;

import dev.verba.engine.collective.schedule.Hosts;
import dev.verba.engine.collective.schedule.Participants;
import dev.verba.engine.collective.schedule.Way;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Picks each call's algorithm, from values that are the same on every rank. */
final class MethodTable {
    private static final String AUTO = "auto";

    /** From this size the ranks of a host share the work between hosts. */
    private static final long LANES_BYTES = 4 * CostModel.MESSAGE_BYTES;

    /** Up to this size a block may be forwarded several times, or through leaders, to save messages. */
    private static final long SHORT_BLOCK_BYTES = 256;

    /** From so many ranks, forwarding short blocks saves most of the messages. */
    private static final int FORWARDING_RANKS = 16;

    /** Above so many ranks on one host, a barrier's messages outweigh its rounds. */
    private static final int CROWDED_HOST_RANKS = 64;

    /** Above so many ranks, one that deals with all the others is slower than their taking turns. */
    private static final int MOST_STAR_RANKS = 16;

    /** A link takes one or more of a card's queue pairs, of which a ConnectX has 131,072 or twice that. */
    private static final long MOST_HOST_LINKS = 1 << 15;

    /** Each pins memory. */
    private static final int MOST_RANK_LINKS = 1 << 10;

    private final @Nullable Method[] forced = new Method[Collective.values().length];

    MethodTable(Params params) {
        for (Collective collective : Collective.TUNABLE) {
            forced[collective.ordinal()] = params.get(parameter(collective)).orElse(null);
        }
    }

    static Param<Optional<Method>> parameter(Collective collective) {
        List<Method> methods = new ArrayList<>();
        StringBuilder allowed = new StringBuilder(AUTO);
        for (Method method : Method.values()) {
            if (method.collective == collective) {
                methods.add(method);
                allowed.append(", ").append(method.label);
            }
        }
        return new Param<>(
                "coll_" + collective.methodName.toLowerCase(Locale.ROOT) + "_algorithm",
                AUTO,
                allowed.toString(),
                "Forces the algorithm of " + collective.methodName + ", for the calls that it can serve.",
                text -> parse(text, methods));
    }

    private static Optional<Method> parse(String text, List<Method> methods) {
        if (text.equalsIgnoreCase(AUTO)) {
            return Optional.empty();
        }
        for (Method method : methods) {
            if (text.equalsIgnoreCase(method.label)) {
                return Optional.of(method);
            }
        }
        throw new IllegalArgumentException("no such algorithm");
    }

    /** Picks, within one group, for a vector or for the mean block of a row of so many bytes. */
    Method pick(Collective collective, Participants members, long bytes, boolean commutative, boolean inPlace) {
        Method wish = forced[collective.ordinal()];
        if (wish != null && wish.suits(members, commutative, inPlace)) {
            return wish;
        }
        int size = members.size();
        int hosts = members.hosts().count();
        if (collective == Collective.GATHER) {
            return CostModel.treePays(size, bytes) ? Method.GATHER_BINOMIAL : Method.GATHER_LINEAR;
        }
        if (collective == Collective.SCATTER) {
            return CostModel.treePays(size, bytes) ? Method.SCATTER_BINOMIAL : Method.SCATTER_LINEAR;
        }
        if (collective == Collective.SCAN) {
            return of(CostModel.scan(members, bytes), Method.SCAN_DOUBLING, Method.SCAN_HALVING, Method.SCAN_CHAIN);
        }
        if (collective == Collective.EXCLUSIVE_SCAN) {
            return of(
                    CostModel.scan(members, bytes),
                    Method.EXCLUSIVE_SCAN_DOUBLING,
                    Method.EXCLUSIVE_SCAN_HALVING,
                    Method.EXCLUSIVE_SCAN_CHAIN);
        }
        // On one host it is the copying that takes the time, and halving shares that out as well.
        if ((collective == Collective.BROADCAST || collective == Collective.REDUCE)
                && size > 2
                && (hosts > 1 || !commutative)
                && CostModel.twoTreesPay(members.hosts(), bytes, commutative)) {
            return collective == Collective.REDUCE ? Method.REDUCE_TWO_TREES : Method.BROADCAST_TWO_TREES;
        }
        if (hosts > 1 && hosts < size && (commutative || members.hosts().areConsecutive())) {
            return collective == Collective.ALL_TO_ALL && hasTooManyPairs(members)
                    ? Method.ALL_TO_ALL_RELAYED
                    : pickHostAware(collective, members.hosts(), bytes, inPlace);
        }
        return switch (collective) {
            case BARRIER ->
                hosts == 1 && size > CROWDED_HOST_RANKS ? Method.BARRIER_TREE : Method.BARRIER_DISSEMINATION;
            case BROADCAST ->
                of(
                        CostModel.broadcast(size, bytes),
                        Method.BROADCAST_BINOMIAL,
                        Method.BROADCAST_HALVING,
                        Method.BROADCAST_SCATTER_RING);
            case REDUCE ->
                of(
                        CostModel.reduce(size, bytes, commutative),
                        Method.REDUCE_BINOMIAL,
                        Method.REDUCE_HALVING,
                        Method.REDUCE_RING);
            case ALL_REDUCE ->
                members.crowded() && size > 2 && size <= MOST_STAR_RANKS && bytes <= SHORT_BLOCK_BYTES
                        ? Method.ALL_REDUCE_STAR
                        : of(
                                CostModel.allReduce(size, bytes, commutative),
                                Method.ALL_REDUCE_RECURSIVE_DOUBLING,
                                Method.ALL_REDUCE_HALVING_DOUBLING,
                                Method.ALL_REDUCE_RING);
            case ALL_GATHER ->
                CostModel.allGather(bytes) == Way.RING ? Method.ALL_GATHER_RING : Method.ALL_GATHER_DOUBLING;
            case ALL_TO_ALL ->
                size >= FORWARDING_RANKS && (hosts == 1 ? bytes <= SHORT_BLOCK_BYTES : CostModel.hops(size, bytes) > 1)
                        ? Method.ALL_TO_ALL_BRUCK
                        : straightAllToAll(inPlace);
            case REDUCE_SCATTER ->
                of(
                        CostModel.reduceScatter(size, bytes, commutative),
                        Method.REDUCE_SCATTER_DOUBLING,
                        Method.REDUCE_SCATTER_HALVING,
                        Method.REDUCE_SCATTER_PAIRWISE);
            default -> throw new IllegalArgumentException(collective + " has one algorithm");
        };
    }

    private static boolean hasTooManyPairs(Participants members) {
        long here = members.hosts().largestSize();
        long elsewhere = members.size() - here;
        return elsewhere > MOST_RANK_LINKS || here * elsewhere > MOST_HOST_LINKS;
    }

    private static Method of(Way way, Method whole, Method halving, Method ring) {
        return way == Way.WHOLE ? whole : way == Way.HALVING ? halving : ring;
    }

    private static Method pickHostAware(Collective collective, Hosts hosts, long bytes, boolean inPlace) {
        return switch (collective) {
            case BARRIER -> Method.BARRIER_HOST_AWARE;
            case BROADCAST -> Method.BROADCAST_HOST_AWARE;
            case REDUCE -> Method.REDUCE_HOST_AWARE;
            case ALL_REDUCE ->
                bytes >= LANES_BYTES && hosts.areEquallyLarge()
                        ? Method.ALL_REDUCE_LANES
                        : Method.ALL_REDUCE_HOST_AWARE;
            case ALL_GATHER ->
                bytes * hosts.count() * hosts.largestSize() > CostModel.SHORT_BYTES
                                && hosts.areEquallyLarge()
                                && hosts.areConsecutive()
                        ? Method.ALL_GATHER_LANES
                        : Method.ALL_GATHER_HOST_AWARE;
            // Leaders would save no bytes between hosts, and copy every long block several times.
            case ALL_TO_ALL ->
                bytes > SHORT_BLOCK_BYTES
                        ? straightAllToAll(inPlace)
                        : hosts.largestSize() < FORWARDING_RANKS
                                ? Method.ALL_TO_ALL_HOST_AWARE
                                : Method.ALL_TO_ALL_RELAYED;
            case REDUCE_SCATTER -> Method.REDUCE_SCATTER_HOST_AWARE;
            default -> throw new IllegalArgumentException(collective + " has one algorithm");
        };
    }

    /** {@return the all-to-all in which only a block's two ends need know its length} */
    static Method straightAllToAll(boolean inPlace) {
        return inPlace ? Method.ALL_TO_ALL_PAIRWISE : Method.ALL_TO_ALL_DIRECT;
    }

    /** {@return the hops between hosts of a relayed all-to-all} A host's card carries what all of its ranks forward. */
    static int hopsBetweenHosts(Hosts hosts, long blockBytes) {
        return hosts.count() < FORWARDING_RANKS
                ? 1
                : CostModel.hops(hosts.count(), blockBytes * hosts.largestSize() * hosts.largestSize());
    }

    static int hopsWithinHosts(Hosts hosts, long blockBytes) {
        return hosts.largestSize() < FORWARDING_RANKS || blockBytes > SHORT_BLOCK_BYTES
                ? 1
                : CostModel.hops(hosts.largestSize(), blockBytes * hosts.count());
    }

    /** {@return how a host-aware method moves a vector, or a whole row, of so many bytes between hosts} */
    static Way betweenHosts(Method method, Hosts hosts, long bytes, boolean commutative) {
        return switch (method) {
            case BROADCAST_HOST_AWARE -> CostModel.broadcast(hosts.count(), bytes);
            case REDUCE_HOST_AWARE -> CostModel.reduce(hosts.count(), bytes, commutative);
            case ALL_REDUCE_LANES -> CostModel.cutAllReduce(hosts.count(), bytes, commutative);
            case ALL_GATHER_HOST_AWARE, ALL_GATHER_LANES -> CostModel.allGather(bytes / hosts.count());
            default -> CostModel.allReduce(hosts.count(), bytes, commutative);
        };
    }

    /** {@return how it moves them on each host} Never round a ring, which a host with one rank could not make. */
    static Way withinHosts(Method method, Hosts hosts, long bytes, boolean commutative) {
        boolean cuts = method != Method.ALL_REDUCE_LANES
                && commutative
                && CostModel.broadcast(hosts.largestSize(), bytes) != Way.WHOLE;
        return cuts ? Way.HALVING : Way.WHOLE;
    }
}
