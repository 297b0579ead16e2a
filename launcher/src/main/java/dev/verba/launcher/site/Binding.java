package dev.verba.launcher.site;

import dev.verba.launcher.hosts.CpuList;
import dev.verba.launcher.hosts.Unit;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which processors a rank may run on.
 *
 * @param unit {@link Unit#NODE} for all of {@code cpus}
 * @param cpus what a host's ranks are kept within, each taking the next list in turn; none for all that the job may use
 * @param reported whether each rank says which it got
 */
public record Binding(
        Unit unit, int unitsPerRank, Spread spread, List<CpuList> cpus, Overload overload, boolean reported) {
    public static final Binding NONE = new Binding(Unit.NODE, 1, Spread.NONE, List.of(), Overload.SHARE, false);

    /**
     * How a host's ranks go round its parts, such as sockets, before each is bound within its part.
     *
     * @param unitsEach how many of {@code over} make one part
     * @param ranksAtOnce how many ranks a part gets in its turn
     * @param numberedBy the unit that the ranks' numbers then go round, or null to keep them in that order
     */
    public record Spread(
            Unit over,
            int unitsEach,
            int ranksAtOnce,
            @Nullable Unit numberedBy) {
        public static final Spread NONE = new Spread(Unit.NODE, 1, 1, null);
    }

    /** What becomes of a host's ranks if they are more than it has room for. */
    public enum Overload {
        SHARE,
        UNBIND,
        REFUSE
    }

    private record Seat(int part, BitSet processors) {}

    /** {@return the same, but within these CPUs} */
    public Binding within(CpuList list) {
        return new Binding(unit, unitsPerRank, spread, List.of(list), overload, reported);
    }

    /** {@return the binding of a rank to exactly these CPUs} */
    public Binding to(CpuList list) {
        return new Binding(Unit.NODE, 1, Spread.NONE, List.of(list), Overload.SHARE, reported);
    }

    /** {@return the processors of the rank with this index among a host's, or none if it is not bound} */
    public BitSet processors(CpuTopology topology, int index, int ranks) throws IOException {
        if (overload == Overload.REFUSE && unit == Unit.NODE && !cpus.isEmpty() && ranks > cpus.size()) {
            throw new IOException(ranks + " ranks there are more than the " + cpus.size() + " CPUs of the list.");
        }
        BitSet chosen = cpus.isEmpty() ? new BitSet() : topology.processors(cpus.get(index % cpus.size()));
        if (unit == Unit.NODE) {
            return chosen;
        }
        BitSet scope = cpus.isEmpty() ? topology.allowed() : chosen;
        List<BitSet> units = topology.units(unit, scope);
        boolean fine = unit.compareTo(Unit.CORE) >= 0;
        int room = fine
                ? units.size() / unitsPerRank
                : topology.units(Unit.CORE, scope).size();
        if (ranks > room && overload != Overload.SHARE) {
            if (overload == Overload.UNBIND) {
                return chosen;
            }
            throw new IOException("binding to " + unit.name().toLowerCase(Locale.ROOT) + " has room for " + room
                    + " ranks there, not " + ranks + ". Start fewer, or leave out no-overload.");
        }
        List<List<BitSet>> parts = parts(topology.units(spread.over, scope), units);
        if (spread.numberedBy == null) {
            return seat(parts, units, index).processors;
        }
        List<Seat> seats = IntStream.range(0, ranks)
                .mapToObj(each -> seat(parts, units, each))
                .sorted(Comparator.comparingInt(Seat::part))
                .toList();
        return numbered(seats, topology.units(spread.numberedBy, scope)).get(index);
    }

    /** {@return for each part, the units that it has or lies in} */
    private List<List<BitSet>> parts(List<BitSet> pieces, List<BitSet> units) {
        List<List<BitSet>> parts = new ArrayList<>();
        for (int first = 0; first < pieces.size(); first += spread.unitsEach) {
            BitSet part = new BitSet();
            pieces.subList(first, Math.min(pieces.size(), first + spread.unitsEach))
                    .forEach(part::or);
            parts.add(units.stream().filter(part::intersects).toList());
        }
        return parts;
    }

    /** Ranks take their part's units in turn, and then share them. If a part is too small for one, they take the host's. */
    private Seat seat(List<List<BitSet>> parts, List<BitSet> units, int index) {
        int turn = index / spread.ranksAtOnce;
        List<BitSet> own = parts.get(turn % parts.size());
        boolean fits = own.size() >= unitsPerRank;
        int before = fits ? turn / parts.size() * spread.ranksAtOnce + index % spread.ranksAtOnce : index;
        List<BitSet> from = fits ? own : units;
        BitSet processors = new BitSet();
        for (int i = 0; i < unitsPerRank; i++) {
            processors.or(from.get((before * unitsPerRank + i) % from.size()));
        }
        return new Seat(turn % parts.size(), processors);
    }

    /** {@return the seats' processors, taking one from each of these units in turn} */
    private static List<BitSet> numbered(List<Seat> seats, List<BitSet> units) {
        List<Deque<BitSet>> queues = new ArrayList<>();
        for (BitSet unit : units) {
            queues.add(new ArrayDeque<>(seats.stream()
                    .map(Seat::processors)
                    .filter(processors -> unit.get(processors.nextSetBit(0)))
                    .toList()));
        }
        List<BitSet> order = new ArrayList<>();
        while (order.size() < seats.size()) {
            queues.removeIf(Deque::isEmpty);
            queues.forEach(queue -> order.add(queue.removeFirst()));
        }
        return order;
    }
}
