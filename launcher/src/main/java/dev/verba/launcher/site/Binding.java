package dev.verba.launcher.site;

import dev.verba.launcher.hosts.Unit;
import java.util.BitSet;
import java.util.List;

/**
 * Which processors a rank may run on.
 *
 * @param unit {@link Unit#NODE} for all
 * @param reported whether each rank says which it got
 */
public record Binding(Unit unit, int unitsPerRank, boolean reported) {
    public static final Binding NONE = new Binding(Unit.NODE, 1, false);

    /** {@return the processors of a host's rank with this index} Ranks take the units in turn, and then share them. */
    BitSet processors(List<BitSet> units, int indexOnHost) {
        BitSet processors = new BitSet();
        for (int i = 0; i < unitsPerRank; i++) {
            processors.or(units.get((indexOnHost * unitsPerRank + i) % units.size()));
        }
        return processors;
    }
}
