package dev.verba.engine.collective.schedule;

import dev.verba.engine.collective.schedule.Blocks.Area;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells an {@link Algorithm} about the call, and collects its steps. Steps between two fences run at the same time. An
 * algorithm can have another do a part of its work, through a planner for a team of the ranks.
 */
public final class Planner {
    /** What a planner and those of its teams write together. */
    private static final class Draft {
        final List<Step> steps = new ArrayList<>();
        int parts;
        int scratchBlocks;
        long width;
        boolean movesShare;
        boolean odd;
        boolean alternates;
    }

    private final Draft draft;
    private final Participants members;
    private final Shape shape;
    /** The communicator's ranks that this planner numbers from 0, or null for the outermost planner. */
    private final int @Nullable [] team;

    private final int rank;
    private final int root;
    private @Nullable Blocks input;
    private @Nullable Blocks output;

    private Planner(Draft draft, Participants members, Shape shape, int @Nullable [] team, int root) {
        this.draft = draft;
        this.members = members;
        this.shape = shape;
        this.team = team;
        this.rank = team == null ? members.rank() : indexOf(members.rank(), team);
        this.root = team == null ? root : indexOf(root, team);
    }

    public static Schedule schedule(Algorithm algorithm, Participants members, Shape shape) {
        Draft even = draft(algorithm, members, shape, false);
        Draft odd = even.alternates ? draft(algorithm, members, shape, true) : even;
        Step[] steps = even.steps.toArray(new Step[0]);
        return new Schedule(
                shape,
                steps,
                even.alternates ? odd.steps.toArray(new Step[0]) : steps,
                even.parts,
                Math.max(even.scratchBlocks, odd.scratchBlocks),
                even.width,
                even.movesShare);
    }

    private static Draft draft(Algorithm algorithm, Participants members, Shape shape, boolean odd) {
        Draft draft = new Draft();
        draft.odd = odd;
        algorithm.plan(new Planner(draft, members, shape, null, shape.root()));
        return draft;
    }

    private static int indexOf(int rank, int[] team) {
        int index = 0;
        while (team[index] != rank) {
            index++;
        }
        return index;
    }

    /** {@return a planner for all ranks of this group, whose root is rank 0} */
    public Planner group() {
        int[] ranks = new int[members.size()];
        for (int member = 0; member < ranks.length; member++) {
            ranks[member] = member;
        }
        return new Planner(draft, members, shape, ranks, 0);
    }

    /** {@return a planner for the ranks of this host, whose root is the host's leader} */
    public Planner host() {
        int host = hosts().of(members.rank());
        return new Planner(draft, members, shape, hosts().ranksOn(host), hosts().leader(host, shape.root()));
    }

    /** {@return a planner for the leaders of all hosts, of which this rank must be one} */
    public Planner leaders() {
        int[] leaders = new int[hosts().count()];
        for (int host = 0; host < leaders.length; host++) {
            leaders[host] = hosts().leader(host, shape.root());
        }
        return new Planner(draft, members, shape, leaders, shape.root());
    }

    /** {@return a planner for the ranks that have this one's place on their hosts, which are equally large} */
    public Planner lane() {
        int place = indexOf(members.rank(), hosts().ranksOn(hosts().of(members.rank())));
        int[] lane = new int[hosts().count()];
        for (int host = 0; host < lane.length; host++) {
            lane[host] = hosts().rankAt(hosts().ranksBefore(host) + place);
        }
        return new Planner(draft, members, shape, lane, lane[0]);
    }

    /** Has this team run an algorithm to its end. How the data is cut stays as the outermost algorithm said. */
    public void run(Algorithm algorithm, Blocks from, Blocks into) {
        input = from;
        output = into;
        algorithm.plan(this);
        fence();
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return team == null ? members.size() : team.length;
    }

    public int root() {
        return root;
    }

    public boolean isRoot() {
        return root == (isBetweenGroups() ? Shape.HERE : rank);
    }

    public Hosts hosts() {
        return members.hosts();
    }

    public boolean isBetweenGroups() {
        return team == null && members.remoteSize() > 0;
    }

    /** {@return how many ranks this one exchanges blocks with: the remote group if there is one, else its own} */
    public int peerCount() {
        return isBetweenGroups() ? members.remoteSize() : size();
    }

    /** {@return how steps name one of those ranks} */
    public int peer(int index) {
        return isBetweenGroups() ? ~index : index;
    }

    public boolean isInPlace() {
        return input == null ? shape.inPlace() : input.equals(output);
    }

    public boolean isCommutative() {
        return shape.commutative();
    }

    public Way betweenHosts() {
        return shape.betweenHosts();
    }

    public Way withinHosts() {
        return shape.withinHosts();
    }

    public int hopsBetweenHosts() {
        return shape.hopsBetweenHosts();
    }

    public int hopsWithinHosts() {
        return shape.hopsWithinHosts();
    }

    /** {@return whether these are the steps of every second segment} An algorithm that asks is planned for both kinds. */
    public boolean isOddSegment() {
        draft.alternates = true;
        return draft.odd;
    }

    /** {@return the number wrapped round into a rank} */
    public int wrap(int number) {
        return Math.floorMod(number, size());
    }

    /** Declares the data to be a vector, cut into so many blocks. Without this it has one block for each rank. */
    public void cutVectorInto(int blocks) {
        if (team == null) {
            draft.parts = blocks;
        }
    }

    /** Declares that the steps may be repeated on segments. Each must then name only one block of a user's row. */
    public void runInSegments() {
        runInSegments(1);
    }

    /** Declares that too, and that no rank takes more scratch blocks than these. All must give the same number. */
    public void runInSegments(long mostScratchBlocks) {
        if (team == null) {
            draft.width = mostScratchBlocks;
        }
    }

    public Blocks input() {
        if (input != null) {
            return input;
        }
        return isInPlace() ? output() : scatteredInput();
    }

    /** {@return the input of a scatter or reduce-scatter, which is more than its output even in place} */
    public Blocks scatteredInput() {
        return new Blocks(Area.INPUT, 0, blocks());
    }

    public Blocks output() {
        return output != null ? output : new Blocks(Area.OUTPUT, 0, blocks());
    }

    /** {@return new scratch memory with room for the whole vector, or for one block of a row} */
    public Blocks newScratch() {
        return newScratch(Math.max(draft.parts, 1));
    }

    /** {@return new scratch memory with room for so many blocks of a row} */
    public Blocks newScratch(int blocks) {
        draft.scratchBlocks += blocks;
        return new Blocks(Area.SCRATCH, draft.scratchBlocks - blocks, blocks);
    }

    /** {@return how many blocks of scratch memory have been taken} */
    public int scratchBlocks() {
        return draft.scratchBlocks;
    }

    /** {@return the schedule's only scratch memory, as long as that block of the output} */
    public Blocks standIn(int block) {
        draft.scratchBlocks = 1;
        return new Blocks(Area.STAND_IN, block, 1);
    }

    private int blocks() {
        return draft.parts > 0 ? draft.parts : members.size();
    }

    private int inCommunicator(int member) {
        return team == null ? member : team[member];
    }

    public void send(Blocks data, int to) {
        draft.steps.add(new Step.Send(data, inCommunicator(to)));
    }

    public void receive(Blocks into, int from) {
        draft.steps.add(new Step.Receive(into, inCommunicator(from)));
    }

    /** Receives and combines, with the operand of the lower rank on the left. */
    public void combine(Blocks local, Blocks into, int from) {
        draft.steps.add(new Step.Combine(local, into, inCommunicator(from), from < rank));
    }

    public void copy(Blocks data, Blocks into) {
        if (!data.equals(into)) {
            draft.steps.add(new Step.Copy(data, into));
        }
    }

    /** Copies the input, which is one block, to this rank's place in the output, unless the call is in place. */
    public void placeOwnBlock() {
        if (!isInPlace()) {
            copy(input().block(0), output().block(rank));
        }
    }

    /** Copies this rank's share of the vector to the output. */
    public void keepShare(Blocks vector) {
        draft.steps.add(new Step.Keep(vector));
    }

    /** Copies this rank's share of the input to the output, once no segment needs what that overwrites. */
    public void moveShareAtEnd() {
        draft.movesShare = true;
    }

    public void fence() {
        if (!draft.steps.isEmpty() && !(draft.steps.getLast() instanceof Step.Fence)) {
            draft.steps.add(new Step.Fence());
        }
    }
}
