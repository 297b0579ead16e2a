package dev.verba.engine.collective.schedule;

import org.jspecify.annotations.Nullable;

/**
 * A communicator as its algorithms see it.
 *
 * @param remoteSize the size of an intercommunicator's remote group, otherwise 0
 * @param crowded whether all are on one host, and all know that it has more ranks than processors
 */
public record Participants(int rank, int size, int remoteSize, Hosts hosts, boolean crowded) {
    // By hand, since a record's own would cost every rank the making of classes at start-up.
    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof Participants other
                && rank == other.rank
                && remoteSize == other.remoteSize
                && crowded == other.crowded
                && hosts.isLike(other.hosts);
    }

    @Override
    public int hashCode() {
        return (rank * 31 + size) * 31 + hosts.count();
    }
}
