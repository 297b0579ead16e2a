package dev.verba.engine.collective.schedule;

/**
 * Neighbouring blocks of one of a call's buffers. What a block is, the {@link Schedule} says.
 *
 * @param first the index of the first block
 */
public record Blocks(Area area, int first, int count) {
    /** No data at all. */
    public static final Blocks NONE = new Blocks(Area.SCRATCH, 0, 0);

    public enum Area {
        INPUT,
        OUTPUT,
        /** The library's own memory, which holds packed data for one segment. */
        SCRATCH,
        /** The start of the scratch memory, as long as that one block of the output. */
        STAND_IN
    }

    public Blocks block(int index) {
        return slice(index, 1);
    }

    /** {@return those from one share to before another, were these blocks cut into so many near-equal shares} */
    public Blocks shares(int from, int to, int shares) {
        int start = (int) ((long) count * from / shares);
        return slice(start, (int) ((long) count * to / shares) - start);
    }

    public Blocks share(int index, int shares) {
        return shares(index, index + 1, shares);
    }

    public Blocks slice(int from, int length) {
        return new Blocks(area, first + from, length);
    }
}
