package dev.verba.engine.collective.schedule;

/**
 * All that a schedule may depend on, beside the {@link Participants}.
 *
 * @param root 0 for a collective that has none; on an intercommunicator a remote rank, or {@link #HERE}
 * @param inPlace whether this rank's input is in its output buffer
 * @param commutative whether operands may be combined out of rank order
 * @param betweenHosts how a host-aware algorithm moves data between hosts
 * @param withinHosts how it does on each
 * @param hopsBetweenHosts the most hops of an all-to-all's block between hosts or, if it knows none, between ranks
 * @param hopsWithinHosts the same on each host
 */
public record Shape(
        int root,
        boolean inPlace,
        boolean commutative,
        Way betweenHosts,
        Way withinHosts,
        int hopsBetweenHosts,
        int hopsWithinHosts) {
    /** The root, as the root itself names it on an intercommunicator. */
    public static final int HERE = -1;

    /** For an algorithm that has no choices. */
    public static final Shape PLAIN = new Shape(0, false, true, Way.WHOLE, Way.WHOLE, 1, 1);

    /** {@return the least base in which every distance between so many ranks has at most so many digits} */
    public static int radix(int ranks, int hops) {
        int radix = Math.max(2, (int) Math.pow(ranks, 1.0 / hops));
        return Math.pow(radix, hops) < ranks ? radix + 1 : radix;
    }

    /** {@return a number under 2¹⁴ that differs where the ways or the hops do} */
    public static int variant(Way betweenHosts, Way withinHosts, int hopsBetweenHosts, int hopsWithinHosts) {
        return betweenHosts.ordinal() | withinHosts.ordinal() << 2 | hopsBetweenHosts << 4 | hopsWithinHosts << 9;
    }

    public int variant() {
        return variant(betweenHosts, withinHosts, hopsBetweenHosts, hopsWithinHosts);
    }
}
