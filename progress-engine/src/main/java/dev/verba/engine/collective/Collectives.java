package dev.verba.engine.collective;

import dev.verba.datatype.Reduction;
import dev.verba.engine.collective.algorithm.HaloExchange;
import dev.verba.engine.collective.algorithm.NeighbourExchange;
import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Participants;
import dev.verba.engine.collective.schedule.Planner;
import dev.verba.engine.collective.schedule.Schedule;
import dev.verba.engine.collective.schedule.Shape;
import dev.verba.engine.collective.schedule.Step;
import dev.verba.engine.group.ProcessGroup;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one communicator. Each method prepares a call whose buffers are open, and every member prepares
 * its calls in the same order. A call in place has only its output open, unless it scatters. On an intercommunicator a
 * root is a remote rank, or {@link Shape#HERE}.
 */
public final class Collectives {
    /** Beyond this, another short message adds little to a broadcast's time. */
    private static final long SHORT_BROADCAST_BYTES = 128 << 10;

    /** Persistent calls keep their tags, so they have a range that the others never come round to. */
    static final int PERSISTENT_TAGS = 1 << 30;

    static final Schedule NOTHING = new Schedule(Shape.PLAIN, new Step[0], new Step[0], 1, 0, 0, false);

    final long context;
    final ProcessGroup group;

    /** The remote group of an intercommunicator, and otherwise the group. */
    final ProcessGroup peers;

    final Participants members;

    private final CollectiveEngine engine;
    private final boolean betweenGroups;
    private final ScheduleCache schedules;
    private final @Nullable Schedule[] neighbourSchedules = new Schedule[3];

    /** Whether a census has shown every rank, before its next call, that all have exchanged data with all. */
    boolean allPairsLinked;

    private int calls;
    private int persistentCalls;

    /** A bit for each kind of which a call has been begun since the last one was prepared. */
    private int begunKinds;

    /** Whether the call that is being opened follows one of its kind that was refused. */
    private boolean afterRefusal;

    public Collectives(
            CollectiveEngine engine, long context, ProcessGroup group, int rank, @Nullable ProcessGroup remote) {
        this(engine, context, group, remote != null ? remote : group, engine.schedulesFor(group, rank, remote));
    }

    private Collectives(
            CollectiveEngine engine, long context, ProcessGroup group, ProcessGroup peers, ScheduleCache schedules) {
        this.engine = engine;
        this.context = context;
        this.group = group;
        this.peers = peers;
        this.schedules = schedules;
        members = schedules.members;
        betweenGroups = members.remoteSize() > 0;
    }

    /** {@return the collectives of a duplicate, with no look at any member} */
    public Collectives duplicate(long newContext) {
        return new Collectives(engine, newContext, group, peers, schedules);
    }

    /**
     * {@return a call whose buffers are to be opened, and which one of the other methods then prepares} A call that is
     * refused in between takes no part, so ranks that went ahead would take the next for it. The stamp tells them apart.
     */
    public CollectiveCall newCall(Collective form) {
        int kind = 1 << form.ordinal();
        afterRefusal = (begunKinds & kind) != 0;
        begunKinds |= kind;
        CollectiveCall call = engine.newCall();
        call.form = form;
        return call;
    }

    /** The call is refused for what must be the same on every rank, so no rank can have gone ahead with it. */
    public void refuseEverywhere(CollectiveCall call) {
        if (!afterRefusal) {
            begunKinds &= ~(1 << call.form.ordinal());
        }
    }

    /** Lets a prepared call be started many times, in any order with the communicator's other calls. */
    public void persist(CollectiveCall call) {
        call.tag(PERSISTENT_TAGS | (persistentCalls++ & (CollectiveCall.TAGS - 1)));
    }

    /** The part of a rank that is in the root's group of an intercommunicator, but is not the root. */
    public void standBy(CollectiveCall call) {
        call.prepare(this, 0, NOTHING, 0, engine.segmentBytes, true, null);
        nextTag();
    }

    public void barrier(CollectiveCall call) {
        Method method = betweenGroups ? Method.INTERGROUP_BARRIER : pick(Collective.BARRIER, 0, false, null);
        prepare(call, method, 0, 0, false, null);
    }

    public void broadcast(CollectiveCall call, int root) {
        long bytes = call.output().bytes();
        Method method = betweenGroups ? Method.INTERGROUP_BROADCAST : pick(Collective.BROADCAST, bytes, true, null);
        prepare(call, method, bytes, root, true, null);
    }

    /**
     * A broadcast within one group whose receivers may have more room than the root has data, and learn its length from
     * {@link CollectiveCall#vectorBytes}. Only a tree of whole messages allows that, so a root that has more than one
     * segment sends nothing.
     */
    public void broadcastIfShort(CollectiveCall call, int root) {
        long bytes = call.output().bytes();
        long limit = Math.min(engine.segmentBytes, SHORT_BROADCAST_BYTES);
        long sent = bytes <= limit ? bytes : root == members.rank() ? 0 : limit;
        prepare(call, Method.BROADCAST_BINOMIAL, sent, root, true, null);
        call.takesShortVector = true;
    }

    /** The input is one block, and the root's output a row. */
    public void gather(CollectiveCall call, boolean inPlace, int root) {
        Operand own = members.rank() == root ? call.output() : call.input();
        prepare(call, pickForBlocks(call, Collective.GATHER, own, Method.GATHER_LINEAR), 0, root, inPlace, null);
    }

    /** The root's input is a row, and the output one block. In place, the root has no output. */
    public void scatter(CollectiveCall call, boolean inPlace, int root) {
        Operand own = members.rank() == root ? call.input() : call.output();
        prepare(call, pickForBlocks(call, Collective.SCATTER, own, Method.SCATTER_LINEAR), 0, root, inPlace, null);
    }

    /** Blocks go straight to their ranks unless every rank knows the length of all. */
    private Method pickForBlocks(CollectiveCall call, Collective equalForm, Operand blocks, Method straight) {
        return betweenGroups || call.form != equalForm || engine.allowsShortBlocks
                ? straight
                : pick(equalForm, blocks.blockBytes(0), false, null);
    }

    /** The input is one block, and the output a row. */
    public void allGather(CollectiveCall call, boolean inPlace) {
        long bytes = call.output().bytes();
        Method method = betweenGroups
                ? Method.INTERGROUP_ALL_GATHER
                : pick(Collective.ALL_GATHER, bytes / members.size(), inPlace, null);
        prepare(call, method, bytes, 0, inPlace, null);
    }

    /** Input and output are rows. Within one group, equal blocks are as long in the one as in the other. */
    public void allToAll(CollectiveCall call, boolean inPlace) {
        if (!betweenGroups && call.form == Collective.ALL_TO_ALL) {
            long bytes = call.output().blockBytes(0);
            prepare(call, pick(call.form, bytes, inPlace, null), bytes, 0, inPlace, null);
            return;
        }
        prepare(call, MethodTable.straightAllToAll(inPlace), 0, 0, inPlace, null);
        if (!betweenGroups && Census.pays(members, allPairsLinked)) {
            call.takeCensusOf(inPlace ? call.output() : call.input());
        }
    }

    /** {@return the all-reduce of a call's {@link Census}} It goes by that call's name and tag. */
    CollectiveCall newCensus(Collective form, int stamp, int tag, Census census) {
        CollectiveCall sum = engine.newCall();
        sum.form = form;
        census.open(sum.output());
        Schedule schedule = schedules.get(Method.ALL_REDUCE_HOST_AWARE, 0, true, true, Census.BYTES);
        sum.prepare(this, stamp, schedule, Census.BYTES, Census.BYTES, true, Census.SUM);
        sum.tag(tag);
        return sum;
    }

    /** Ranks other than the root have only their input open. */
    public void reduce(CollectiveCall call, boolean inPlace, Reduction reduction, int root) {
        long bytes = (inPlace || root == Shape.HERE ? call.output() : call.input()).bytes();
        Method method = betweenGroups ? Method.INTERGROUP_REDUCE : pick(Collective.REDUCE, bytes, inPlace, reduction);
        prepare(call, method, bytes, root, inPlace, reduction);
    }

    public void allReduce(CollectiveCall call, boolean inPlace, Reduction reduction) {
        long bytes = call.output().bytes();
        Method method =
                betweenGroups ? Method.INTERGROUP_ALL_REDUCE : pick(Collective.ALL_REDUCE, bytes, inPlace, reduction);
        prepare(call, method, bytes, 0, inPlace, reduction);
    }

    /**
     * The input is open as a whole and as a row of this group's shares, side by side. In place it is writable, and the
     * output is its start.
     */
    public void reduceScatter(CollectiveCall call, boolean inPlace, Reduction reduction) {
        call.data.shareStart = 0;
        for (int rank = 0; rank < members.rank(); rank++) {
            call.data.shareStart += call.input().blockBytes(rank);
        }
        long bytes = call.input().bytes();
        Method method = betweenGroups
                ? Method.INTERGROUP_REDUCE_SCATTER
                : pick(Collective.REDUCE_SCATTER, bytes, inPlace, reduction);
        prepare(call, method, bytes, 0, inPlace, reduction);
    }

    /** Rank 0 of an exclusive scan needs no output. */
    public void scan(CollectiveCall call, boolean inPlace, Reduction reduction) {
        long bytes = (inPlace ? call.output() : call.input()).bytes();
        prepare(call, pick(call.form, bytes, inPlace, reduction), bytes, 0, inPlace, reduction);
    }

    /** The output is a row, and the input a row or one block for all. The neighbours are the same in every call. */
    public void neighbours(CollectiveCall call, int[] sources, int[] destinations, boolean cartesian) {
        boolean sameForAll =
                call.form == Collective.NEIGHBOUR_ALL_GATHER || call.form == Collective.NEIGHBOUR_ALL_GATHER_V;
        Schedule schedule = neighbourSchedules[sameForAll ? 1 : 0];
        if (schedule == null) {
            schedule = planNeighbours(
                    sameForAll ? 1 : 0, new NeighbourExchange(sources, destinations, cartesian, sameForAll));
        }
        call.prepare(this, marked(Stamp.of(call.form)), schedule, 0, engine.segmentBytes, false, null);
        call.tag(nextTag());
    }

    /** Input and output are rows in one grid, with a block for each side. A later round sends what an earlier received. */
    public void halo(CollectiveCall call, int[] sides) {
        boolean corners = call.form == Collective.HALO;
        Schedule schedule = neighbourSchedules[corners ? 2 : 0];
        if (schedule == null) {
            schedule = corners
                    ? planNeighbours(2, new HaloExchange(sides))
                    : planNeighbours(0, new NeighbourExchange(sides, sides, true, false));
        }
        call.prepare(this, marked(Stamp.of(call.form)), schedule, 0, engine.segmentBytes, true, null);
        call.tag(nextTag());
    }

    private Schedule planNeighbours(int slot, Algorithm exchange) {
        Schedule schedule = Planner.schedule(exchange, members, Shape.PLAIN);
        neighbourSchedules[slot] = schedule;
        return schedule;
    }

    private Method pick(Collective collective, long bytes, boolean inPlace, @Nullable Reduction reduction) {
        return engine.table.pick(collective, members, bytes, reduction == null || reduction.isCommutative(), inPlace);
    }

    /** Takes the bytes of the vector, of an all-gather's whole row or of an all-to-all's block, and otherwise 0. */
    private void prepare(
            CollectiveCall call, Method method, long bytes, int root, boolean inPlace, @Nullable Reduction reduction) {
        if (engine.choices.isWatched()) {
            engine.choices.raise(
                    call.form.methodName, method.label.isEmpty() ? "default" : method.label, members.size());
        }
        Schedule schedule = schedules.get(method, root, inPlace, reduction == null || reduction.isCommutative(), bytes);
        int stamp = Stamp.of(call.form, method, schedule.shape().variant(), root == Shape.HERE ? members.rank() : root);
        long stepBytes = engine.stepBytes(method, schedule, members, bytes);
        call.prepare(this, marked(stamp), schedule, bytes, stepBytes, inPlace, reduction);
        call.tag(nextTag());
    }

    private int marked(int stamp) {
        return afterRefusal ? stamp ^ Stamp.AFTER_REFUSAL : stamp;
    }

    private int nextTag() {
        begunKinds = 0;
        return calls++ & (CollectiveCall.TAGS - 1);
    }
}
