package mpi;

/** Hints, as pairs of strings. */
public final class Info {
    private Info() {}

    static Info environment() {
        return new Info();
    }

    static Info none() {
        return new Info();
    }
}
