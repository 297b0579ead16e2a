package dev.verba.engine.group;

/**
 * Makes contexts that no other process makes, so that a communicator's leader need only announce one. One thread at a time.
 *
 * <pre>
 * | 20 bits: the job's mark | 41 bits: serial × job size + rank | 3 bits: one communicator's contexts |
 * </pre>
 *
 * A {@link Directory} never holds two jobs with the same mark.
 */
public final class ContextMint {
    /** How many consecutive contexts a communicator uses. */
    public static final int CONTEXTS = 8;

    public static final long WORLD = 0;
    public static final long SELF = CONTEXTS;

    private static final int MARK_BITS = 20;
    private static final long NUMBERS = (1L << (Long.SIZE - MARK_BITS)) / CONTEXTS;

    /** Leaves the lowest contexts to the predefined communicators. */
    private static final int FIRST_SERIAL = 2;

    private final long mark;
    private final int jobSize;
    private long number;

    public ContextMint(String job, int rank, int jobSize) {
        this.mark = (long) jobMark(job) << (Long.SIZE - MARK_BITS);
        this.jobSize = jobSize;
        this.number = (long) FIRST_SERIAL * jobSize + rank;
    }

    static int jobMark(String job) {
        return job.hashCode() & ((1 << MARK_BITS) - 1);
    }

    public boolean isExhausted() {
        return number >= NUMBERS;
    }

    /** {@return a new context} It must not be exhausted. */
    public long next() {
        long context = mark | (number * CONTEXTS);
        number += jobSize;
        return context;
    }
}
