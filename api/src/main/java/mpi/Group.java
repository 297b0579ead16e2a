package mpi;

/** An ordered set of processes. */
public final class Group {
    private Group() {}

    static Group empty() {
        return new Group();
    }
}
