package dev.verba.engine.collective;

import dev.verba.engine.collective.schedule.Hosts;
import dev.verba.engine.collective.schedule.Participants;
import dev.verba.engine.collective.schedule.Schedule;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.diagnostics.EventKind;
import dev.verba.engine.diagnostics.EventSource;
import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.Spares;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What all of one rank's collectives share. */
public final class CollectiveEngine {
    private static final Param<Long> SEGMENT_SIZE = Param.bytes(
            "coll_segment_size",
            "256k",
            1,
            64 << 20,
            "How much a long collective sends to a peer in one step. Smaller segments stay in the cache; "
                    + "larger ones need fewer messages. Unless it is set, ranks on several hosts that divide a vector "
                    + "among them take steps of 1m. Must be the same on every rank.");

    /** Over RDMA a step of this length fills the link's slabs, and takes a quarter of the frames. */
    private static final long NETWORK_STEP_BYTES = 1 << 20;

    private static final Param<Boolean> SHORT_BLOCKS = Param.flag(
            "coll_allow_short_blocks",
            false,
            "Lets a block fill less than its count in gathers, scatters, and the v and w forms of allToAll and of the "
                    + "neighbourhood calls, for programs that give the most that could come. A wrong count then goes "
                    + "unnoticed, and gather and scatter use no tree. Must be the same on every rank.");

    boolean allowsShortBlocks;
    MethodTable table;
    long segmentBytes;
    private long dividedStepBytes;
    final EventSource choices;
    final AwaitedBlock awaited = new AwaitedBlock();
    final Spares<CollectiveCall> spareCalls = new Spares<>();

    private final Messenger messenger;
    private final IntUnaryOperator hostOfPeer;
    private final IntPredicate crowdsThisHost;

    /** An entry lasts as long as a communicator of its shape. */
    private final Map<Participants, WeakReference<ScheduleCache>> shapes = new WeakHashMap<>();

    /**
     * Makes it from facts about the peers, on which all ranks agree.
     *
     * @param hostOfPeer a number for each peer's host
     * @param crowdsThisHost whether a peer is one of this job's ranks on this host, and those outnumber its processors
     */
    public CollectiveEngine(
            Messenger messenger,
            Params params,
            Diagnostics diagnostics,
            IntUnaryOperator hostOfPeer,
            IntPredicate crowdsThisHost) {
        this.crowdsThisHost = crowdsThisHost;
        this.hostOfPeer = hostOfPeer;
        this.messenger = messenger;
        this.choices = diagnostics.events(EventKind.COLLECTIVE_ALGORITHM);
        this.allowsShortBlocks = params.get(SHORT_BLOCKS);
        retune(params);
    }

    /** Does what {@code coll_allow_short_blocks} does, for an API whose programs rely on it. */
    public void allowShortBlocks() {
        allowsShortBlocks = true;
    }

    /** Reads the {@link #tunable} parameters, for the calls that are made from now on. */
    public void retune(Params params) {
        table = new MethodTable(params);
        segmentBytes = params.get(SEGMENT_SIZE);
        dividedStepBytes = params.given().containsKey(SEGMENT_SIZE.name()) ? segmentBytes : NETWORK_STEP_BYTES;
    }

    /** {@return how much of a vector of so many bytes a step should move} */
    long stepBytes(Method method, Schedule schedule, Participants members, long bytes) {
        // Ranks that divide the vector are all busy at once, and so need no short segments to fill a pipeline.
        if (schedule.parts() > 1 && members.hosts().count() > 1) {
            return dividedStepBytes;
        }
        if (method == Method.BROADCAST_TWO_TREES || method == Method.REDUCE_TWO_TREES) {
            return Math.min(segmentBytes, CostModel.pipelineSegment(CostModel.treeDepth(members.hosts()), bytes));
        }
        return method == Method.SCAN_CHAIN || method == Method.EXCLUSIVE_SCAN_CHAIN
                ? Math.min(segmentBytes, CostModel.pipelineSegment(members.size() - 2, bytes))
                : segmentBytes;
    }

    public static List<Param<?>> parameters() {
        List<Param<?>> all = new ArrayList<>(tunable());
        all.add(SHORT_BLOCKS);
        return all;
    }

    /** {@return the parameters that a program may change while it runs} */
    public static List<Param<?>> tunable() {
        List<Param<?>> all = new ArrayList<>();
        all.add(SEGMENT_SIZE);
        for (Collective collective : Collective.TUNABLE) {
            all.add(MethodTable.parameter(collective));
        }
        return all;
    }

    /** {@return the host map and the schedules, which all communicators that lie alike on hosts share} */
    ScheduleCache schedulesFor(ProcessGroup group, int rank, @Nullable ProcessGroup remote) {
        int[] hostOfRank = new int[group.size()];
        boolean crowded = true;
        for (int member = 0; member < hostOfRank.length; member++) {
            int peer = group.peer(member);
            hostOfRank[member] = hostOfPeer.applyAsInt(peer);
            crowded = crowded && crowdsThisHost.test(peer);
        }
        Participants members = new Participants(
                rank, group.size(), remote == null ? 0 : remote.size(), new Hosts(hostOfRank), crowded);
        WeakReference<ScheduleCache> known = shapes.get(members);
        ScheduleCache schedules = known == null ? null : known.get();
        if (schedules == null) {
            schedules = new ScheduleCache(members);
            shapes.remove(members); // A stale key would stay, and take the new entry with it when it goes.
            shapes.put(members, new WeakReference<>(schedules));
        }
        return schedules;
    }

    CollectiveCall newCall() {
        CollectiveCall spare = spareCalls.take();
        return spare != null ? spare : new CollectiveCall(messenger, this);
    }
}
