package dev.verba.engine.group;

/** Ascending peers, with one bit for each peer from the first to the last. */
final class BitmapGroup extends ProcessGroup {
    private final int first;
    private final long[] words;

    /** How many members come before each word, and then the size. */
    private final int[] before;

    BitmapGroup(int first, long[] words) {
        this.first = first;
        this.words = words;
        this.before = new int[words.length + 1];
        for (int i = 0; i < words.length; i++) {
            before[i + 1] = before[i] + Long.bitCount(words[i]);
        }
    }

    static BitmapGroup ofAscending(int[] peers) {
        long[] words = new long[wordsFor(peers[0], peers[peers.length - 1])];
        for (int peer : peers) {
            int bit = peer - peers[0];
            words[bit / Long.SIZE] |= 1L << (bit % Long.SIZE);
        }
        return new BitmapGroup(peers[0], words);
    }

    static long bytes(int first, int last) {
        return (long) (Long.BYTES + Integer.BYTES) * wordsFor(first, last);
    }

    private static int wordsFor(int first, int last) {
        return (last - first) / Long.SIZE + 1;
    }

    long[] words() {
        return words.clone();
    }

    @Override
    public int size() {
        return before[words.length];
    }

    @Override
    public int peer(int rank) {
        int low = 0;
        int high = words.length;
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            if (before[middle] <= rank) {
                low = middle;
            } else {
                high = middle;
            }
        }
        long bit = Long.expand(1L << (rank - before[low]), words[low]);
        return first + low * Long.SIZE + Long.numberOfTrailingZeros(bit);
    }

    @Override
    public int rankOf(int peer) {
        int word = (peer - first) / Long.SIZE;
        if (peer < first || word >= words.length) {
            return ABSENT;
        }
        long bit = 1L << ((peer - first) % Long.SIZE);
        return (words[word] & bit) == 0 ? ABSENT : before[word] + Long.bitCount(words[word] & (bit - 1));
    }

    @Override
    int searchCost() {
        return 1;
    }
}
