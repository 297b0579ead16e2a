package dev.verba.engine.group;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes distinct peers in order, joins them into runs as they come, and picks the smallest form. */
final class GroupBuilder {
    private final List<Run> runs = new ArrayList<>();

    /** The last run, which may still grow. */
    private @Nullable Run open;

    private int size;
    private boolean ascending = true;

    void add(int peer) {
        add(Run.of(peer, 1, 1));
    }

    void add(Run run) {
        size += run.size();
        ascending &= run.stride() > 0 && (open == null || open.last() < run.first());
        Run longer = open == null ? null : lengthened(open, run);
        if (longer == null) {
            close();
        }
        open = longer != null ? longer : run;
    }

    private void close() {
        if (open != null) {
            Run stacked = runs.isEmpty() ? null : stacked(runs.getLast(), open);
            if (stacked != null) {
                runs.removeLast();
            }
            runs.add(stacked != null ? stacked : open);
            open = null;
        }
    }

    /** {@return the two as one block, or null} */
    private static @Nullable Run lengthened(Run head, Run tail) {
        int gap = tail.first() - head.last();
        return hasOnlyGap(head, gap) && hasOnlyGap(tail, gap)
                ? Run.of(head.first(), gap, head.length() + tail.length())
                : null;
    }

    private static boolean hasOnlyGap(Run run, int gap) {
        return run.blocks() == 1 && (run.length() == 1 || run.stride() == gap);
    }

    /** {@return the two as blocks of one run, or null} */
    private static @Nullable Run stacked(Run head, Run tail) {
        int distance = tail.first() - head.block(head.blocks() - 1).first();
        boolean fits = head.length() == tail.length()
                && head.stride() == tail.stride()
                && tail.first() > head.last() == head.stride() > 0
                && (head.blocks() == 1 || head.blockStride() == distance)
                && (tail.blocks() == 1 || tail.blockStride() == distance);
        return fits ? head.block(0).repeated(head.blocks() + tail.blocks(), distance) : null;
    }

    /** Nothing can be added after this. */
    List<Run> runs() {
        close();
        return runs;
    }

    Group build() {
        close();
        if (runs.isEmpty()) {
            return Group.EMPTY;
        }
        Run first = runs.getFirst();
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
        for (Run run : runs) {
            for (int i = 0; i < run.size(); i++) {
                peers[rank++] = run.at(i);
            }
        }
        return peers;
    }
}
