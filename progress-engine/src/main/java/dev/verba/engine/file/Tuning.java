package dev.verba.engine.file;

/**
 * A file's hints. Those of rank 0 hold on every rank.
 *
 * @param bufferBytes how much of the file an aggregator handles at a time
 * @param aggregators how many ranks do the I/O of a two-phase access, or 0 to have that chosen
 * @param sieving where a write may read the holes between its runs and write them back
 * @param pointerByMessages whether rank 0 serves the shared pointer; only opening chooses it
 */
public record Tuning(long bufferBytes, int aggregators, boolean twoPhase, Sieving sieving, boolean pointerByMessages) {
    public static final long MAX_BUFFER_BYTES = 1 << 30;
    public static final Tuning DEFAULT = new Tuning(16 << 20, 0, true, Sieving.AUTOMATIC, false);

    /** Named after the values of the hint. */
    public enum Sieving {
        DISABLE,
        /** On a local file system. A host that mounts a shared one without its locks cannot be seen from here. */
        AUTOMATIC,
        /** Also on a shared one whose locks are proved to bind all hosts of the job. */
        ENABLE;

        boolean isSafeWith(Mount.Locks locks) {
            return switch (this) {
                case DISABLE -> false;
                case AUTOMATIC -> locks == Mount.Locks.LOCAL;
                case ENABLE -> locks != Mount.Locks.DOUBTFUL;
            };
        }
    }

    long[] toNumbers() {
        return new long[] {bufferBytes, aggregators, twoPhase ? 1 : 0, sieving.ordinal(), pointerByMessages ? 1 : 0};
    }

    static Tuning of(long[] numbers) {
        return new Tuning(
                numbers[0], (int) numbers[1], numbers[2] != 0, Sieving.values()[(int) numbers[3]], numbers[4] != 0);
    }
}
