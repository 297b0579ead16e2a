package dev.verba.launcher.hosts;

/**
 * How ranks are dealt to hosts.
 *
 * @param ranksPerUnit how many go to each {@code unit} whatever the slots say, or 0 to go by the slots
 * @param rankUnit that of {@link Numbering#BY_NODE}
 */
public record Mapping(Deal deal, Numbering numbering, int ranksPerUnit, Unit unit, Unit rankUnit, Slots slots) {
    public enum Deal {
        /** Fills each host in turn, and shares out evenly what is left over. */
        BY_SLOT,
        /** The same, but a host that is mentioned again further on gets those slots there. */
        BY_LINE,
        /** Fills each mention in turn, and then again from the first, as MPICH does. */
        IN_ROUNDS,
        /** Gives each host in turn one rank for each {@code unit} that it has. */
        BY_NODE,
        /** Gives each mention one rank, and no more. */
        SEQUENTIAL
    }

    public enum Numbering {
        AS_DEALT,
        /** Each host's ranks are consecutive. */
        BY_SLOT,
        /** Each host in turn gets one number for each {@code rankUnit} that it has. */
        BY_NODE
    }

    /**
     * What a slot is.
     *
     * @param count how many a host has that gives no count, or 0 for one in every {@code unitsEach} of its {@code unit}
     * @param strict whether more ranks than slots are refused
     */
    public record Slots(int count, Unit unit, int unitsEach, boolean strict) {
        public static final Slots USUAL = new Slots(0, Unit.HWTHREAD, 1, false);
    }

    public static Mapping of(Deal deal, Slots slots) {
        return new Mapping(deal, Numbering.AS_DEALT, 0, Unit.NODE, Unit.NODE, slots);
    }
}
