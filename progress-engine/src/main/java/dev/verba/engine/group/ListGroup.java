package dev.verba.engine.group;

/** Peers in any order. */
final class ListGroup extends ProcessGroup {
    private final int[] peers;

    ListGroup(int[] peers) {
        this.peers = peers;
    }

    static long bytes(int size) {
        return (long) Integer.BYTES * size;
    }

    @Override
    public int size() {
        return peers.length;
    }

    @Override
    public int peer(int rank) {
        return peers[rank];
    }

    @Override
    public int rankOf(int peer) {
        for (int rank = 0; rank < peers.length; rank++) {
            if (peers[rank] == peer) {
                return rank;
            }
        }
        return ABSENT;
    }

    @Override
    int searchCost() {
        return peers.length;
    }
}
