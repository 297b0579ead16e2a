package dev.verba.engine.group;

/**
 * A group as one of its members sees it, with a space of messages of its own.
 *
 * @param context even, the same on every member, and never reused
 */
public record Communicator(long context, Group group, int rank) {
    public static Communicator world(int rank, int size) {
        return new Communicator(0, Group.range(0, size), rank);
    }

    public static Communicator self(int worldRank) {
        return new Communicator(2, Group.range(worldRank, 1), 0);
    }

    public int size() {
        return group.size();
    }

    /** {@return the context that keeps collectives apart from the user's messages} */
    public long collectiveContext() {
        return context + 1;
    }
}
