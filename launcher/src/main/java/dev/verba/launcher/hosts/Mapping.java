package dev.verba.launcher.hosts;

/**
 * How ranks are dealt to hosts.
 *
 * @param ranksPerUnit how many go to each {@code unit} whatever the slots say, or 0 to go by the slots
 * @param coresPerRank how many cores make one slot on a host that gives no count
 */
public record Mapping(Deal deal, Numbering numbering, int ranksPerUnit, Unit unit, int coresPerRank) {
    public enum Deal {
        /** Fills each host in turn, and shares out evenly what is left over. */
        BY_SLOT,
        /** Fills each host in turn, and then again from the first, as MPICH does. */
        IN_ROUNDS,
        /** Gives each host one rank in turn. */
        BY_NODE
    }

    public enum Numbering {
        AS_DEALT,
        /** Each host's ranks are consecutive. */
        BY_SLOT,
        /** Consecutive ranks are on different hosts. */
        BY_NODE
    }
}
