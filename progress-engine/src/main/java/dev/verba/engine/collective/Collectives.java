package dev.verba.engine.collective;

import dev.verba.datatype.Reduction;
import dev.verba.engine.collective.schedule.Planner;
import dev.verba.engine.collective.schedule.Schedule;
import dev.verba.engine.group.Communicator;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one communicator. Each method prepares a call whose buffers are open, and every member prepares
 * its calls in the same order. A call in place has only its output open.
 */
public final class Collectives {
    private static final int CACHED_SCHEDULES = 32;

    private record Cached(Method method, Planner.Shape shape, Schedule schedule) {}

    private final CollectiveEngine engine;
    private final Communicator communicator;
    private final @Nullable Cached[] cache = new Cached[CACHED_SCHEDULES];
    private int calls;

    public Collectives(CollectiveEngine engine, Communicator communicator) {
        this.engine = engine;
        this.communicator = communicator;
    }

    public void barrier(CollectiveCall call) {
        prepare(call, Collective.BARRIER, 0, 0, false, null);
    }

    public void broadcast(CollectiveCall call, int root) {
        prepare(call, Collective.BROADCAST, call.output().length(), root, true, null);
    }

    /** Ranks other than the root have only their input open. */
    public void reduce(CollectiveCall call, boolean inPlace, Reduction reduction, int root) {
        long bytes = (inPlace ? call.output() : call.input()).length();
        prepare(call, Collective.REDUCE, bytes, root, inPlace, reduction);
    }

    public void allReduce(CollectiveCall call, boolean inPlace, Reduction reduction) {
        prepare(call, Collective.ALL_REDUCE, call.output().length(), 0, inPlace, reduction);
    }

    /** The input is one block, as long as each of the output's. */
    public void allGather(CollectiveCall call, boolean inPlace) {
        prepare(call, Collective.ALL_GATHER, call.output().length() / communicator.size(), 0, inPlace, null);
    }

    /** Input and output are equally long. */
    public void allToAll(CollectiveCall call, boolean inPlace) {
        prepare(call, Collective.ALL_TO_ALL, call.output().length() / communicator.size(), 0, inPlace, null);
    }

    private void prepare(
            CollectiveCall call,
            Collective collective,
            long bytes,
            int root,
            boolean inPlace,
            @Nullable Reduction reduction) {
        boolean commutative = reduction == null || reduction.isCommutative();
        Method method = engine.table.pick(collective, communicator.size(), bytes, commutative, inPlace);
        int tag = calls++ & Integer.MAX_VALUE;
        call.prepare(communicator, tag, method, root, schedule(method, root, inPlace, commutative), bytes, reduction);
    }

    private Schedule schedule(Method method, int root, boolean inPlace, boolean commutative) {
        int slot = (2 * method.ordinal() + (inPlace ? 1 : 0) + 7 * root) & (CACHED_SCHEDULES - 1);
        Cached cached = cache[slot];
        if (cached == null
                || cached.method() != method
                || cached.shape().root() != root
                || cached.shape().inPlace() != inPlace
                || cached.shape().commutative() != commutative) {
            Planner.Shape shape = new Planner.Shape(root, inPlace, commutative);
            Schedule schedule = Planner.schedule(method.algorithm(), communicator.rank(), communicator.size(), shape);
            cached = new Cached(method, shape, schedule);
            cache[slot] = cached;
        }
        return cached.schedule();
    }
}
