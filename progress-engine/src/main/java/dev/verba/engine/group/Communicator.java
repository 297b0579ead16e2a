package dev.verba.engine.group;

import org.jspecify.annotations.Nullable;

/**
 * A group as one of its members sees it, with a space of messages of its own.
 *
 * @param context a multiple of {@link #CONTEXTS}, the same on every member, and never reused
 * @param rank this process's rank in {@code group}
 * @param remote the other group of an intercommunicator, or null
 */
public record Communicator(
        long context, Group group, int rank, @Nullable Group remote) {
    /** How many consecutive contexts a communicator uses. */
    public static final int CONTEXTS = 8;

    public static Communicator world(int rank, int size) {
        return new Communicator(0, Group.range(0, size), rank, null);
    }

    public static Communicator self(int worldRank) {
        return new Communicator(CONTEXTS, Group.range(worldRank, 1), 0, null);
    }

    public int size() {
        return group.size();
    }

    /** {@return the group whose ranks name sources and destinations} */
    public Group peers() {
        return remote != null ? remote : group;
    }

    /** {@return the context that keeps collectives apart from the user's messages} */
    public long collectiveContext() {
        return context + 1;
    }

    /** {@return this side of an intercommunicator, as a communicator for the library's own messages} */
    public Communicator localSide() {
        return new Communicator(context + 2, group, rank, null);
    }

    /** {@return the context of the messages by which some of the ranks make a new communicator} */
    public long setUpContext() {
        return context + 6;
    }

    /** {@return both sides of an intercommunicator as one group, for the library's own collectives} */
    public Communicator bothSides(boolean localFirst) {
        return localFirst
                ? new Communicator(context + 4, group.union(peers()), rank, null)
                : new Communicator(context + 4, peers().union(group), peers().size() + rank, null);
    }
}
