package dev.verba.engine.collective;

import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.Spares;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** What all of one rank's collectives share. */
public final class CollectiveEngine {
    private static final Param<Long> SEGMENT_SIZE = Param.bytes(
            "coll_segment_size",
            "256k",
            1,
            64 << 20,
            "How much a long collective sends to a peer in one step. Smaller segments stay in the cache; "
                    + "larger ones need fewer messages. Must be the same on every rank.");

    final MethodTable table;
    final long segmentBytes;
    final IntUnaryOperator hostOfPeer;
    final IntPredicate crowdsThisHost;
    final Spares<CollectiveCall> spareCalls = new Spares<>();

    private final Messenger messenger;

    /**
     * Makes it from facts about the peers, on which all ranks agree.
     *
     * @param hostOfPeer a number for each peer's host
     * @param crowdsThisHost whether a peer is one of this job's ranks on this host, and those outnumber its processors
     */
    public CollectiveEngine(
            Messenger messenger, Params params, IntUnaryOperator hostOfPeer, IntPredicate crowdsThisHost) {
        this.crowdsThisHost = crowdsThisHost;
        this.hostOfPeer = hostOfPeer;
        this.messenger = messenger;
        this.table = new MethodTable(params);
        this.segmentBytes = params.get(SEGMENT_SIZE);
    }

    public static List<Param<?>> parameters() {
        List<Param<?>> all = new ArrayList<>();
        all.add(SEGMENT_SIZE);
        for (Collective collective : Collective.TUNABLE) {
            all.add(MethodTable.parameter(collective));
        }
        return all;
    }

    CollectiveCall newCall() {
        CollectiveCall spare = spareCalls.take();
        return spare != null ? spare : new CollectiveCall(messenger, this);
    }
}
