package dev.verba.engine.file;

/**
 * A file's hints. Those of rank 0 hold on every rank.
 *
 * @param bufferBytes how much of the file an aggregator handles at a time
 * @param aggregators how many ranks do the I/O of a two-phase access, or 0 to have that chosen
 * @param sieveWrites whether a write may read the holes between its runs and write them back
 * @param pointerByMessages whether rank 0 serves the shared pointer; only opening chooses it
 */
public record Tuning(
        long bufferBytes, int aggregators, boolean twoPhase, boolean sieveWrites, boolean pointerByMessages) {
    public static final long MAX_BUFFER_BYTES = 1 << 30;
    public static final Tuning DEFAULT = new Tuning(16 << 20, 0, true, true, false);

    long[] toNumbers() {
        return new long[] {bufferBytes, aggregators, twoPhase ? 1 : 0, sieveWrites ? 1 : 0, pointerByMessages ? 1 : 0};
    }

    static Tuning of(long[] numbers) {
        return new Tuning(numbers[0], (int) numbers[1], numbers[2] != 0, numbers[3] != 0, numbers[4] != 0);
    }
}
