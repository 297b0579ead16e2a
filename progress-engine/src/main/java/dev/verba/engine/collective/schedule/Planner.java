package dev.verba.engine.collective.schedule;

import dev.verba.engine.collective.schedule.Blocks.Area;
import java.util.ArrayList;
import java.util.List;

/** Tells an {@link Algorithm} about the call, and collects its steps. Steps between two fences run at the same time. */
public final class Planner {
    /**
     * All that a schedule may depend on, beside the rank and the size.
     *
     * @param root 0 for a collective that has none
     * @param inPlace whether this rank's input is in its output buffer
     * @param commutative whether operands may be combined out of rank order
     */
    public record Shape(int root, boolean inPlace, boolean commutative) {}

    private final int rank;
    private final int size;
    private final Shape shape;
    private final List<Step> steps = new ArrayList<>();
    private int parts;
    private int scratchBlocks;
    private boolean segmented;

    private Planner(int rank, int size, Shape shape) {
        this.rank = rank;
        this.size = size;
        this.shape = shape;
    }

    public static Schedule schedule(Algorithm algorithm, int rank, int size, Shape shape) {
        Planner planner = new Planner(rank, size, shape);
        algorithm.plan(planner);
        return new Schedule(planner.steps, planner.parts, planner.scratchBlocks, planner.segmented);
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    public int root() {
        return shape.root();
    }

    public boolean isInPlace() {
        return shape.inPlace();
    }

    public boolean isCommutative() {
        return shape.commutative();
    }

    /** {@return the number wrapped round into a rank} */
    public int wrap(int number) {
        return Math.floorMod(number, size);
    }

    /** Declares the data to be a vector, cut into so many blocks. Without this it has one block for each rank. */
    public void cutVectorInto(int blocks) {
        parts = blocks;
    }

    /** Declares that the steps may be repeated on segments. On rows of blocks, each step must then name only one. */
    public void runInSegments() {
        segmented = true;
    }

    public Blocks input() {
        return isInPlace() ? output() : new Blocks(Area.INPUT, 0, blocks());
    }

    public Blocks output() {
        return new Blocks(Area.OUTPUT, 0, blocks());
    }

    /** {@return new scratch memory with room for the whole vector, or for one block of a row} */
    public Blocks newScratch() {
        return newScratch(Math.max(parts, 1));
    }

    /** {@return new scratch memory with room for so many blocks of a row} */
    public Blocks newScratch(int blocks) {
        scratchBlocks += blocks;
        return new Blocks(Area.SCRATCH, scratchBlocks - blocks, blocks);
    }

    private int blocks() {
        return parts > 0 ? parts : size;
    }

    public void send(Blocks data, int to) {
        steps.add(new Step.Send(data, to));
    }

    public void receive(Blocks into, int from) {
        steps.add(new Step.Receive(into, from));
    }

    /** Receives and combines, with the operand of the lower rank on the left. */
    public void combine(Blocks local, Blocks into, int from) {
        steps.add(new Step.Combine(local, into, from, from < rank));
    }

    public void copy(Blocks data, Blocks into) {
        if (!data.equals(into)) {
            steps.add(new Step.Copy(data, into));
        }
    }

    public void fence() {
        if (!steps.isEmpty() && !(steps.getLast() instanceof Step.Fence)) {
            steps.add(new Step.Fence());
        }
    }
}
