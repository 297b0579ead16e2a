package dev.verba.engine.p2p;

/** The four ways in which a receive can name messages, as two bits: is the source a wildcard, and is the tag? */
final class MatchPattern {
    static final int EXACT = 0;
    static final int COUNT = 4;

    private static final int ANY_SOURCE = 1;
    private static final int ANY_TAG = 2;

    private MatchPattern() {}

    static int of(int source, int tag) {
        return (source == Messenger.ANY ? ANY_SOURCE : 0) | (tag == Messenger.ANY ? ANY_TAG : 0);
    }

    /** {@return the source under which a receive of this pattern would ask for a message} */
    static int source(int pattern, int messageSource) {
        return (pattern & ANY_SOURCE) == 0 ? messageSource : Messenger.ANY;
    }

    static int tag(int pattern, int messageTag) {
        return (pattern & ANY_TAG) == 0 ? messageTag : Messenger.ANY;
    }
}
