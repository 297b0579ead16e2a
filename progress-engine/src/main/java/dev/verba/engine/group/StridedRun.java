package dev.verba.engine.group;

import java.util.List;

/**
 * Numbers that only rise or only fall: {@code blocks} blocks, {@code blockStride} apart, each of {@code length} numbers
 * that are {@code stride} apart. The second level is what keeps a grid less one column small. Never empty; the factories
 * use one block where one will do.
 */
record StridedRun(int first, int stride, int length, int blocks, int blockStride) {
    static StridedRun of(int first, int stride, int length) {
        return new StridedRun(first, length == 1 ? 1 : stride, length, 1, 0);
    }

    /** {@return this single block, so many times} */
    StridedRun repeated(int times, int distance) {
        if (times == 1) {
            return this;
        }
        if (length == 1 || distance == (long) stride * length) {
            return of(first, length == 1 ? distance : stride, length * times);
        }
        return new StridedRun(first, stride, length, times, distance);
    }

    /** {@return the same shape from another start, with every distance multiplied} */
    StridedRun scaled(int newFirst, int factor) {
        return of(newFirst, stride * factor, length).repeated(blocks, blockStride * factor);
    }

    StridedRun block(int index) {
        return of(first + index * blockStride, stride, length);
    }

    int size() {
        return length * blocks;
    }

    int at(int index) {
        return first + index / length * blockStride + index % length * stride;
    }

    int last() {
        return at(size() - 1);
    }

    int indexOf(int number) {
        int distance = number - first;
        int block = blocks == 1 ? 0 : distance / blockStride;
        int place = (distance - block * blockStride) / stride;
        boolean inside = block >= 0 && block < blocks && place >= 0 && place < length;
        return inside && at(block * length + place) == number ? block * length + place : ProcessGroup.ABSENT;
    }

    /** Adds the numbers at {@code count} indexes that are {@code step} apart. */
    void select(int from, int step, int count, GroupBuilder into) {
        int done = 0;
        while (done < count) {
            int index = from + done * step;
            int left = count - done;
            int edge = step > 0 ? length - 1 : 0;
            int inBlock = Math.min(left, (edge - index % length) / step + 1);
            StridedRun piece = of(at(index), stride * step, inBlock);
            // If the piece spans whole blocks, every later piece has its shape.
            long span = (long) inBlock * step;
            if (left >= 2L * inBlock && span % length == 0) {
                piece = piece.repeated(left / inBlock, (int) (span / length) * blockStride);
            }
            into.add(piece);
            done += piece.size();
        }
    }

    /** Adds lines from index to number that together cover the run, whose indexes are counted from {@code start}. */
    void addLines(int start, List<RankMapping> into) {
        // Blocks do not interleave, which makes them cheaper to sweep, so they are preferred unless they are far more.
        if (blocks <= 16L * length) {
            for (int block = 0; block < blocks; block++) {
                into.add(new RankMapping(start + block * length, 1, first + block * blockStride, stride, length));
            }
        } else {
            for (int place = 0; place < length; place++) {
                into.add(new RankMapping(start + place, length, first + place * stride, blockStride, blocks));
            }
        }
    }
}
