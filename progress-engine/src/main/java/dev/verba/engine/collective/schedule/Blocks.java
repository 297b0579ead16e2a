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

    public Blocks slice(int from, int length) {
        return new Blocks(area, first + from, length);
    }
}
