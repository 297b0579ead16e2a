package dev.verba.engine.file;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The order in which ranks become aggregators: the first of each host, then the second of each, and so on. */
final class Aggregators {
    /** Enough to scatter fine data as fast as a host can write it. */
    private static final int A_HOST_BY_DEFAULT = 4;

    private final int[] ranks;
    private final int[] placeOfRank;
    private final int byDefault;

    Aggregators(long[] hostOfRank) {
        Map<Long, Integer> seen = new HashMap<>();
        int[] onHost = new int[hostOfRank.length];
        for (int rank = 0; rank < onHost.length; rank++) {
            onHost[rank] = seen.merge(hostOfRank[rank], 1, Integer::sum);
        }
        ranks = IntStream.range(0, onHost.length)
                .boxed()
                .sorted(Comparator.comparingInt(rank -> onHost[rank]))
                .mapToInt(Integer::intValue)
                .toArray();
        placeOfRank = new int[ranks.length];
        for (int place = 0; place < ranks.length; place++) {
            placeOfRank[ranks[place]] = place;
        }
        byDefault = (int)
                IntStream.of(onHost).filter(nth -> nth <= A_HOST_BY_DEFAULT).count();
    }

    /** {@return how many there are to be, given the hint or 0} */
    int count(int wanted) {
        return wanted == 0 ? byDefault : Math.min(wanted, ranks.length);
    }

    int rankAt(int place) {
        return ranks[place];
    }

    int placeOf(int rank) {
        return placeOfRank[rank];
    }
}
