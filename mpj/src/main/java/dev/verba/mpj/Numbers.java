package dev.verba.mpj;

/** The numbers that stand for special ranks, tags and results here, and their translation to and from the library's. */
final class Numbers {
    static final int UNDEFINED = -1;
    static final int ANY = -2;
    static final int PROC_NULL = -3;
    static final int GRAPH = 1;
    static final int CART = 2;

    /** Programs send with the tag ANY_TAG. Such a message has this one instead, since no message can have a wildcard. */
    private static final int SENT_WITH_ANY = Integer.MIN_VALUE;

    private Numbers() {}

    /** {@return the library's tag for a receive} It swaps -1 and -2. */
    static int wantedTag(int tag) {
        return tag == ANY ? mpi.MPI.ANY_TAG : tag == mpi.MPI.ANY_TAG ? ANY : tag;
    }

    static int sentTag(int tag) {
        return tag == ANY ? SENT_WITH_ANY : wantedTag(tag);
    }

    static int shownTag(int tag) {
        return tag == SENT_WITH_ANY ? ANY : wantedTag(tag);
    }

    static int shownRank(int rank) {
        return switch (rank) {
            case mpi.MPI.ANY_SOURCE -> ANY;
            case mpi.MPI.PROC_NULL -> PROC_NULL;
            case mpi.MPI.UNDEFINED -> UNDEFINED;
            default -> rank;
        };
    }

    static int shownLikeness(int likeness) {
        return switch (likeness) {
            case mpi.MPI.IDENT -> MPI.IDENT;
            case mpi.MPI.CONGRUENT -> MPI.CONGRUENT;
            case mpi.MPI.SIMILAR -> MPI.SIMILAR;
            default -> MPI.UNEQUAL;
        };
    }
}
