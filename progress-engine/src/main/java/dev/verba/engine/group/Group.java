package dev.verba.engine.group;

/** An ordered set of processes. Immutable; no code outside this package knows which form it has. */
public sealed interface Group permits StridedGroup {
    /** {@return the peers {@code first}, {@code first + 1} and so on} */
    static Group range(int first, int size) {
        return new StridedGroup(first, 1, size);
    }

    int size();

    /** {@return this process's index for the member with that rank} */
    int peer(int rank);
}
