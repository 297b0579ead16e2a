package dev.verba.engine.group;

import java.util.Arrays;
import java.util.List;

/** Strided runs, one after the other. */
final class RunsGroup extends ProcessGroup {
    private static final int BYTES_A_RUN = 40;

    private final List<StridedRun> runs;

    /** The rank at which each run begins, and then the size. */
    private final int[] starts;

    RunsGroup(List<StridedRun> runs) {
        this.runs = List.copyOf(runs);
        this.starts = new int[runs.size() + 1];
        for (int i = 0; i < runs.size(); i++) {
            starts[i + 1] = starts[i] + runs.get(i).size();
        }
    }

    static long bytes(int runs) {
        return (long) BYTES_A_RUN * runs;
    }

    @Override
    public int size() {
        return starts[runs.size()];
    }

    @Override
    public int peer(int rank) {
        int index = runAt(rank);
        return runs.get(index).at(rank - starts[index]);
    }

    private int runAt(int rank) {
        int place = Arrays.binarySearch(starts, rank);
        return place >= 0 ? place : -place - 2;
    }

    @Override
    public int rankOf(int peer) {
        for (int i = 0; i < runs.size(); i++) {
            int index = runs.get(i).indexOf(peer);
            if (index != ABSENT) {
                return starts[i] + index;
            }
        }
        return ABSENT;
    }

    @Override
    int searchCost() {
        return runs.size();
    }

    @Override
    List<StridedRun> runs() {
        return runs;
    }

    @Override
    void select(StridedRun ranks, GroupBuilder into) {
        int block = 0;
        while (block < ranks.blocks()) {
            StridedRun row = ranks.block(block);
            int index = runAt(row.first());
            StridedRun run = runs.get(index);
            if (ranks.blocks() > 1 && run.blocks() == 1 && runAt(row.last()) == index) {
                int blocks = Math.min(ranks.blocks() - block, stepsWithin(index, row.last(), ranks.blockStride()));
                StridedRun whole = row.repeated(blocks, ranks.blockStride());
                into.add(whole.scaled(peer(row.first()), run.stride()));
                block += blocks;
            } else {
                selectRow(row, into);
                block++;
            }
        }
    }

    private void selectRow(StridedRun row, GroupBuilder into) {
        int done = 0;
        while (done < row.length()) {
            int rank = row.at(done);
            int index = runAt(rank);
            int count = Math.min(row.length() - done, stepsWithin(index, rank, row.stride()));
            runs.get(index).select(rank - starts[index], row.stride(), count, into);
            done += count;
        }
    }

    /** {@return how many of {@code rank}, {@code rank + step} and so on lie in that run} */
    private int stepsWithin(int index, int rank, int step) {
        int edge = step > 0 ? starts[index + 1] - 1 : starts[index];
        return (edge - rank) / step + 1;
    }
}
