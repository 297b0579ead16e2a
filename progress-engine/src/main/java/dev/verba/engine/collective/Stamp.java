package dev.verba.engine.collective;

/**
 * A summary of a collective call that travels with each of its messages. Ranks that disagree on the operation, the
 * root or the algorithm would otherwise mix up their data or hang, so a receiver compares it with its own.
 */
final class Stamp {
    private static final int COLLECTIVE_BITS = 5;
    private static final int VARIANT_BITS = 7;

    /** Flipped in the first call of a kind after a call of that kind was refused. */
    static final int AFTER_REFUSAL = Integer.MIN_VALUE;

    private Stamp() {}

    /** {@return the stamp of a call with one algorithm and no root, whose lengths need not agree} */
    static int of(Collective collective) {
        return collective.ordinal();
    }

    static int of(Collective collective, Method method, int variant, int root) {
        return collective.ordinal()
                | ((method.ordinal() | ((root * 8191 + variant * 509) << VARIANT_BITS)) << COLLECTIVE_BITS);
    }

    static int withSegments(int stamp, long segments) {
        return stamp + ((int) segments << (COLLECTIVE_BITS + VARIANT_BITS));
    }

    /** Explains why this rank and another, named in words, are out of step. */
    static String disagreement(int ours, int theirs, String other) {
        Collective here = collective(ours);
        Collective there = collective(theirs);
        if (here != there) {
            return "it called " + here.methodName + " where " + other + " called " + there.methodName
                    + ". All ranks must call the same collectives in the same order.";
        }
        if ((ours ^ theirs) == AFTER_REFUSAL) {
            return "it and " + other + " called " + here.methodName
                    + ", but only one of them had its last such call refused, so"
                    + " they may be a call apart. After an error in a collective's arguments on some ranks, end the job.";
        }
        return "it and " + other + " called " + here.methodName
                + " with different roots or sizes, or only one of them in place. Give matching arguments, and the same"
                + " coll_ parameters, on every rank.";
    }

    private static Collective collective(int stamp) {
        return Collective.values()[stamp & ((1 << COLLECTIVE_BITS) - 1)];
    }
}
