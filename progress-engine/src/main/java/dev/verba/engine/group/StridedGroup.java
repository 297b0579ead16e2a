package dev.verba.engine.group;

/** Peers at equal distances. */
record StridedGroup(int first, int stride, int size) implements Group {
    @Override
    public int peer(int rank) {
        return first + rank * stride;
    }
}
