package dev.verba.engine.collective;

/**
 * A summary of a collective call that travels with each of its messages. Ranks that disagree on the operation, the
 * root or the algorithm would otherwise mix up their data or hang, so a receiver compares it with its own.
 */
final class Stamp {
    private static final int METHOD_BITS = 8;

    private Stamp() {}

    static int of(Method method, int root, long segments) {
        return method.ordinal() | (root * 8191 + (int) segments) << METHOD_BITS;
    }

    static String disagreement(int ours, int theirs, int otherRank) {
        Collective here = collective(ours);
        Collective there = collective(theirs);
        if (here != there) {
            return "it called " + here.methodName + " where rank " + otherRank + " of the communicator called "
                    + there.methodName + ". All ranks must call the same collectives in the same order.";
        }
        return "it and rank " + otherRank + " of the communicator called " + here.methodName
                + " with different roots or sizes, or only one of them in place. Give matching arguments, and the same"
                + " coll_ parameters, on every rank.";
    }

    private static Collective collective(int stamp) {
        return Method.values()[stamp & ((1 << METHOD_BITS) - 1)].collective;
    }
}
