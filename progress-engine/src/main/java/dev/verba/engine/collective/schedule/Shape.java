package dev.verba.engine.collective.schedule;

/**
 * All that a schedule may depend on, beside the {@link Participants}.
 *
 * @param root 0 for a collective that has none; on an intercommunicator a remote rank, or {@link #HERE}
 * @param inPlace whether this rank's input is in its output buffer
 * @param commutative whether operands may be combined out of rank order
 * @param betweenHosts how a host-aware algorithm moves data between hosts
 * @param withinHosts how it does on each
 */
public record Shape(int root, boolean inPlace, boolean commutative, Way betweenHosts, Way withinHosts) {
    /** The root, as the root itself names it on an intercommunicator. */
    public static final int HERE = -1;
}
