package dev.verba.datatype.layout;

import dev.verba.datatype.storage.BufferRegion;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Members at irregular offsets. */
final class Sequence extends Layout {
    final long[] offsets;
    /** Each member's position in the stream, and then the size. */
    final long[] starts;
    /** Null for a plain run, so that a long index list costs no object per block. */
    final @Nullable Layout[] members;

    private final boolean onlyRuns;

    Sequence(long[] offsets, long[] starts, @Nullable Layout[] members) {
        super(starts[offsets.length], ascend(offsets, starts, members));
        this.offsets = offsets;
        this.starts = starts;
        this.members = members;
        boolean runs = true;
        for (Layout member : members) {
            runs &= member == null;
        }
        onlyRuns = runs;
    }

    private static boolean ascend(long[] offsets, long[] starts, @Nullable Layout[] members) {
        long end = 0;
        for (int i = 0; i < offsets.length; i++) {
            Layout member = members[i];
            if (offsets[i] < end || (member != null && !member.isAscending())) {
                return false;
            }
            end = offsets[i] + (member == null ? starts[i + 1] - starts[i] : member.reach());
        }
        return true;
    }

    private int memberAt(long position) {
        if (position == 0 || position == size) {
            return position == 0 ? 0 : offsets.length;
        }
        int found = Arrays.binarySearch(starts, position);
        return found >= 0 ? found : -found - 2;
    }

    @Override
    public long offsetOf(long position) {
        int i = memberAt(position);
        Layout member = members[i];
        return offsets[i] + (member == null ? position - starts[i] : member.offsetOf(position - starts[i]));
    }

    @Override
    public long runFrom(long position) {
        int i = memberAt(position);
        Layout member = members[i];
        return member == null ? starts[i + 1] - position : member.runFrom(position - starts[i]);
    }

    @Override
    public void move(BufferRegion memory, boolean packing, long offset, long from, long packed, long bytes) {
        long end = from + bytes;
        long packedZero = packed - from;
        int i = memberAt(from);
        while (from < end) {
            if (onlyRuns && from == starts[i] && starts[i + 1] <= end) {
                int stop = memberAt(end);
                memory.moveList(packing, offset, offsets, packedZero, starts, i, stop);
                i = stop;
            } else {
                long part = Math.min(end, starts[i + 1]) - from;
                Layout member = members[i];
                if (member == null) {
                    memory.move(packing, offset + offsets[i] + from - starts[i], packedZero + from, part);
                } else {
                    member.move(memory, packing, offset + offsets[i], from - starts[i], packedZero + from, part);
                }
                i++;
            }
            from = starts[i];
        }
    }

    @Override
    void moveAcross(
            BufferRegion memory, boolean packing, long offset, long stride, long packed, long packedStride, int count) {
        for (int i = 0; i < offsets.length; i++) {
            Layout member = members[i];
            long at = offset + offsets[i];
            if (member == null) {
                memory.moveBlocks(
                        packing, at, stride, packed + starts[i], packedStride, starts[i + 1] - starts[i], count);
            } else {
                member.moveAcross(memory, packing, at, stride, packed + starts[i], packedStride, count);
            }
        }
    }

    @Override
    public String toString() {
        return size + " in " + offsets.length + " members";
    }
}
