package dev.verba.engine.onesided;

import dev.verba.datatype.Cursor;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The memory that this rank has in a window, by the offset at which others name it: one block at 0, or, in a dynamic
 * window, each at its address.
 */
final class AttachedMemory {
    static final int MAX_ATTACHED = 1 << 20;

    /**
     * One range of memory.
     *
     * @param bytes covers the block as plain bytes, and holds its owner
     */
    record Block(long start, Cursor bytes) {
        long end() {
            return start + bytes.length();
        }
    }

    private final TreeMap<Long, Block> byStart = new TreeMap<>();

    /** Most accesses go where the last one went. */
    private @Nullable Block recent;

    void add(long start, Cursor bytes) {
        Block block = new Block(start, bytes);
        var before = byStart.floorEntry(Math.max(start, block.end() - 1));
        if (before != null && (before.getValue().end() > start || before.getKey() == start)) {
            throw new Mistake(
                    ErrorClass.RMA_ATTACH,
                    "The " + bytes.length() + " bytes at address " + start + " overlap the "
                            + before.getValue().bytes.length() + " that are attached at " + before.getKey()
                            + ". Detach those first.");
        }
        if (byStart.size() == MAX_ATTACHED) {
            throw new Mistake(
                    ErrorClass.RMA_ATTACH,
                    "The window has " + MAX_ATTACHED + " blocks attached, which is the limit. Attach larger ones.");
        }
        byStart.put(start, block);
    }

    void remove(long start) {
        if (byStart.remove(start) == null) {
            throw new Mistake(
                    ErrorClass.BASE,
                    "No block is attached at address " + start + ". Detach the very buffer that was attached.");
        }
        recent = null;
    }

    /** {@return the block that holds all of a range, if one does} */
    @Nullable
    Block holding(long low, long high) {
        Block block = recent;
        if (block == null || low < block.start || high > block.end()) {
            var entry = byStart.floorEntry(low);
            block = entry == null || high > entry.getValue().end() ? null : entry.getValue();
            recent = block;
        }
        return block;
    }
}
