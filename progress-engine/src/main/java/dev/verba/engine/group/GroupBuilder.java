package dev.verba.engine.group;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes distinct peers in order, joins them into runs as they come, and picks the smallest form. */
final class GroupBuilder {
    private final List<StridedRun> runs = new ArrayList<>();

    /** The last run, which may still grow. */
    private @Nullable StridedRun open;

    private int size;
    private boolean ascending = true;

    void add(int peer) {
        add(StridedRun.of(peer, 1, 1));
    }

    void add(StridedRun run) {
        size += run.size();
        ascending &= run.stride() > 0 && (open == null || open.last() < run.first());
        StridedRun longer = open == null ? null : lengthened(open, run);
        if (longer == null) {
            close();
        }
        open = longer != null ? longer : run;
    }

    private void close() {
        if (open != null) {
            StridedRun stacked = runs.isEmpty() ? null : stacked(runs.getLast(), open);
            if (stacked != null) {
                runs.removeLast();
            }
            runs.add(stacked != null ? stacked : open);
            open = null;
        }
    }

    /** {@return the two as one block, or null} */
    private static @Nullable StridedRun lengthened(StridedRun head, StridedRun tail) {
        int gap = tail.first() - head.last();
        return hasOnlyGap(head, gap) && hasOnlyGap(tail, gap)
                ? StridedRun.of(head.first(), gap, head.length() + tail.length())
                : null;
    }

    private static boolean hasOnlyGap(StridedRun run, int gap) {
        return run.blocks() == 1 && (run.length() == 1 || run.stride() == gap);
    }

    /** {@return the two as blocks of one run, or null} */
    private static @Nullable StridedRun stacked(StridedRun head, StridedRun tail) {
        int distance = tail.first() - head.block(head.blocks() - 1).first();
        boolean fits = head.length() == tail.length()
                && head.stride() == tail.stride()
                && tail.first() > head.last() == head.stride() > 0
                && (head.blocks() == 1 || head.blockStride() == distance)
                && (tail.blocks() == 1 || tail.blockStride() == distance);
        return fits ? head.block(0).repeated(head.blocks() + tail.blocks(), distance) : null;
    }

    /** Nothing can be added after this. */
    List<StridedRun> runs() {
        close();
        return runs;
    }

    ProcessGroup build() {
        close();
        if (runs.isEmpty()) {
            return ProcessGroup.EMPTY;
        }
        StridedRun first = runs.getFirst();
        if (runs.size() == 1 && first.blocks() == 1) {
            return new StridedGroup(first.first(), first.stride(), size);
        }
        long bitmapBytes =
                ascending ? BitmapGroup.bytes(first.first(), runs.getLast().last()) : Long.MAX_VALUE;
        if (RunsGroup.bytes(runs.size()) <= Math.min(bitmapBytes, ListGroup.bytes(size))) {
            return new RunsGroup(runs);
        }
        return bitmapBytes < ListGroup.bytes(size) ? BitmapGroup.ofAscending(peers()) : new ListGroup(peers());
    }

    private int[] peers() {
        int[] peers = new int[size];
        int rank = 0;
        for (StridedRun run : runs) {
            for (int i = 0; i < run.size(); i++) {
                peers[rank++] = run.at(i);
            }
        }
        return peers;
    }
}
