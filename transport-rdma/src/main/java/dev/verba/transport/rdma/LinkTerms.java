package dev.verba.transport.rdma;

/**
 * What both ends of a link can do. Each end works out the same values.
 *
 * @param readDepth how many RDMA reads may be outstanding in each direction
 * @param maxMessageBytes the most that one read or write may move
 */
record LinkTerms(int mtuBytes, int inlineBytes, int frameBytes, int readDepth, int maxMessageBytes) {
    private static final int MOST_READS = 16;

    /** Some devices allow 2^31 bytes, which is not an int. */
    private static final int LONGEST_MESSAGE_BYTES = 1 << 30;

    static LinkTerms between(Endpoint one, Endpoint other) {
        int readsServed = Math.min(one.readsServed(), other.readsServed());
        int readsStarted = Math.min(one.readsStarted(), other.readsStarted());
        int maxMessageBytes =
                (int) Math.min(LONGEST_MESSAGE_BYTES, Math.min(one.maxMessageBytes(), other.maxMessageBytes()));
        return new LinkTerms(
                Math.min(one.mtuBytes(), other.mtuBytes()),
                Math.min(one.inlineBytes(), other.inlineBytes()),
                Math.min(maxMessageBytes, Math.min(one.frameBytes(), other.frameBytes())),
                Math.min(MOST_READS, Math.min(readsServed, readsStarted)),
                maxMessageBytes);
    }

    /** {@return terms that another lane of the link can keep too} */
    LinkTerms narrowedTo(LinkTerms other) {
        return new LinkTerms(
                mtuBytes,
                inlineBytes,
                Math.min(frameBytes, other.frameBytes),
                Math.min(readDepth, other.readDepth),
                Math.min(maxMessageBytes, other.maxMessageBytes));
    }
}
