package dev.verba.engine.collective;

import dev.verba.datatype.Reduction;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Schedule;
import dev.verba.engine.collective.schedule.Step;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.p2p.Send;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a schedule on one call's buffers. It can be started again once it has completed. After a failure it runs to its end,
 * but each message that it sends fails its receiver, so no rank takes for a result what this one could not compute.
 */
public final class CollectiveCall extends Composite {
    /** A call's tag is below this. Its multiples tell apart the segments that may be under way at once. */
    static final int TAGS = 1 << 28;

    private static final int NOT_BEGUN = -1;

    private final Messenger messenger;
    final CallData data;
    Collective form = Collective.BARRIER;

    /** Whether the first message that it receives says how long the vector is. */
    boolean takesShortVector;

    private final CollectiveEngine engine;
    private final WholeBuffers wholes;
    private @Nullable Collectives communicator;
    private @Nullable Reduction reduction;
    private Schedule schedule = Collectives.NOTHING;
    private Step[] steps = {};
    private boolean runsUsersCode;
    private int tag;
    private int stamp;
    /** Added to this group's ranks in messages, since the remote group's come first. */
    private int localSources;

    private int nextStep;
    /** Whether it is running on the thread that waits for it, and not inside a poll. */
    private boolean mayPoll;

    /** The row that it sends, if a census is to come first. */
    private @Nullable Operand counted;

    private @Nullable Census census;
    private boolean counting;

    CollectiveCall(Messenger messenger, CollectiveEngine engine) {
        super(messenger.progress());
        this.messenger = messenger;
        this.engine = engine;
        this.data = new CallData(messenger.scratch());
        this.wholes = new WholeBuffers(messenger.loans());
    }

    /** {@return the send buffer, to be opened} */
    public Operand input() {
        return data.input;
    }

    /** {@return the receive buffer, to be opened} */
    public Operand output() {
        return data.output;
    }

    /** {@return the length of the vector, once it has completed} */
    public long vectorBytes() {
        return data.segments.totalBytes();
    }

    /** Says that its reduction is the user's own. */
    public void noteUsersCode() {
        runsUsersCode = true;
    }

    void prepare(
            Collectives communicator,
            int stamp,
            Schedule schedule,
            long vectorBytes,
            long stepBytes,
            boolean inPlace,
            @Nullable Reduction reduction) {
        this.communicator = communicator;
        this.schedule = schedule;
        this.reduction = reduction;
        localSources = communicator.members.remoteSize();
        data.prepare(schedule, vectorBytes, inPlace, reduction == null ? 1 : reduction.unitBytes(), stepBytes);
        // In place, a share of one segment may be written over an earlier one.
        if (vectorBytes > stepBytes && data.segments.isVector() && !(inPlace && form.scattersSums())) {
            data.allowStrands(schedule);
        }
        this.stamp = Stamp.withSegments(stamp, data.segments.agreedCount());
    }

    void takeCensusOf(Operand sent) {
        counted = sent;
    }

    void tag(int newTag) {
        tag = newTag;
    }

    @Override
    public void start() {
        begin();
        if (runsUsersCode) {
            disregardAttendance();
        }
        nextStep = NOT_BEGUN;
        mayPoll = isAttended() && parent() == null && data.isShort();
        run();
        mayPoll = false;
    }

    @Override
    protected boolean startRound() {
        if (data.leased && data.anyCursor(this::mustWaitFor)) {
            return true;
        }
        if (nextStep == NOT_BEGUN) {
            if (!data.isStrand()) {
                data.begin();
                wholes.begin(data, schedule.steps());
            }
            beginSegment();
            if (data.leased && data.anyCursor(cursor -> !cursor.isAlive())) {
                fail(Failure.BUFFER_CLOSED);
            }
            if (counted != null) {
                startCensus(counted);
                return true;
            }
            if (data.strands > 1 && !data.isStrand()) {
                startStrands();
                return true;
            }
        }
        if (counting) {
            endCensus();
        }
        if (nextStep == steps.length) {
            if (!data.segments.next()) {
                if (!data.isStrand()) {
                    note(schedule.movesShare() && failure() == null ? data.moveShare() : null);
                    data.end();
                    wholes.end();
                }
                return false;
            }
            beginSegment();
        }
        Collectives comm = Objects.requireNonNull(communicator);
        while (nextStep < steps.length) {
            // Not a pattern switch, which would cost every rank the making of a class at start-up.
            Step step = steps[nextStep++];
            if (step instanceof Step.Send send) {
                send(comm, send.data(), send.to());
            } else if (step instanceof Step.Combine combine) {
                if (!tryAwait(comm, combine.into(), combine.from(), combine)) {
                    combine(comm, combine);
                }
            } else if (step instanceof Step.Receive receive) {
                if (!tryAwait(comm, receive.into(), receive.from(), null)) {
                    receive(comm, receive.into(), receive.from());
                }
            } else if (step instanceof Step.Copy copy) {
                note(failure() != null ? null : data.copy(copy.data(), copy.into(), allowsShortBlocks()));
            } else if (step instanceof Step.Keep keep) {
                note(failure() != null ? null : data.keepShare(keep.vector()));
            } else {
                break;
            }
        }
        return true;
    }

    private void beginSegment() {
        steps = schedule.stepsOf(data.segments.index());
        nextStep = 0;
    }

    private int segmentsTag() {
        return tag + (data.segments.index() & (Segments.MOST_STRANDS - 1)) * TAGS;
    }

    /** Other calls take the segments in turn, so that one is packed or combined while the next is on the wire. */
    private void startStrands() {
        for (int i = 0; i < Math.min(data.strands, data.segments.agreedCount()); i++) {
            CollectiveCall strand = engine.newCall();
            strand.form = form;
            strand.communicator = communicator;
            strand.schedule = schedule;
            strand.reduction = reduction;
            strand.tag = tag;
            strand.stamp = stamp;
            strand.localSources = localSources;
            strand.data.follow(data, i);
            launch(strand);
        }
        data.segments.skipRest();
        nextStep = steps.length;
    }

    private boolean allowsShortBlocks() {
        return engine.allowsShortBlocks && form.canTakeShortBlocks();
    }

    private void startCensus(Operand sent) {
        if (census == null) {
            census = new Census();
        }
        counting = true;
        Collectives comm = Objects.requireNonNull(communicator);
        census.count(comm.members, sent, data.output, isAttended() && !isPersistent());
        launch(comm.newCensus(form, stamp, tag, census));
    }

    private boolean isPersistent() {
        return (tag & Collectives.PERSISTENT_TAGS) != 0;
    }

    private void endCensus() {
        counting = false;
        data.skipsEmptyBlocks = Objects.requireNonNull(census).allAgree();
        if (census.linksAllPairs()) {
            Objects.requireNonNull(communicator).allPairsLinked = true;
        }
    }

    private void note(@Nullable Failure failure) {
        if (failure != null) {
            fail(failure);
        }
    }

    private void send(Collectives comm, Blocks blocks, int to) {
        if (data.areScattered(blocks)) {
            for (int i = 0; i < blocks.count(); i++) {
                send(comm, blocks.block(i), to);
            }
        } else if (!data.hasEnded(blocks)) {
            int peer = to < 0 ? comm.peers.peer(~to) : comm.group.peer(to);
            int source = to < 0 ? comm.members.rank() : localSources + comm.members.rank();
            Failure failure = failure();
            if (failure == null) {
                data.open(messenger.nextMessage(), blocks);
                adoptStarted(messenger.send(peer, comm.context, source, segmentsTag(), stamp, isAttended()));
            } else if (!failure.isInterruption()) {
                Send excuse = messenger.newSend();
                excuse.address(peer, comm.context, source, segmentsTag(), stamp, false);
                adopt(excuse);
                excuse.startFailed(failure.seenFromAfar(comm.members.rank()));
            }
        }
    }

    /** A blocking call polls for the last short message of a round itself, which spares it a receive and a resumption. */
    private boolean tryAwait(Collectives comm, Blocks into, int from, Step.@Nullable Combine combine) {
        if (!mayPoll || failure() != null || data.areScattered(into) || data.hasEnded(into) || roundHasMoreMessages()) {
            return false;
        }
        AwaitedBlock block = engine.awaited;
        data.open(block.target, into);
        if (combine != null) {
            data.open(block.combineWith(Objects.requireNonNull(reduction), combine.incomingIsLeft()), combine.local());
        }
        boolean taken = messenger
                .awaited()
                .tryTake(comm.context, sourceOf(from), segmentsTag(), stamp, block.target.length(), block);
        block.close();
        return taken;
    }

    private boolean roundHasMoreMessages() {
        int later = nextStep;
        while (later < steps.length && steps[later] instanceof Step.Copy) {
            later++;
        }
        return later < steps.length && !(steps[later] instanceof Step.Fence);
    }

    private int sourceOf(int from) {
        return from < 0 ? ~from : localSources + from;
    }

    private void receive(Collectives comm, Blocks into, int from) {
        if (data.areScattered(into)) {
            for (int i = 0; i < into.count(); i++) {
                receive(comm, into.block(i), from);
            }
        } else if (!data.hasEnded(into)) {
            post(comm, messenger.newReceive(), into, from);
        }
    }

    private void combine(Collectives comm, Step.Combine step) {
        if (!data.hasEnded(step.into())) {
            Receive receive = messenger.newReceive();
            if (failure() == null) {
                data.open(receive.combineWith(Objects.requireNonNull(reduction), step.incomingIsLeft()), step.local());
            }
            post(comm, receive, step.into(), step.from());
        }
    }

    private void post(Collectives comm, Receive receive, Blocks into, int from) {
        data.open(receive.data(), into);
        int peer = from < 0 ? comm.peers.peer(~from) : comm.group.peer(from);
        receive.address(comm.context, sourceOf(from), segmentsTag(), peer);
        launch(receive);
    }

    /** The schedule ends, and so does every other on the communicator: the other ranks hear of the cause themselves. */
    @Override
    protected void partFailed(Failure failure) {
        if (failure.isInterruption()) {
            nextStep = steps.length;
            messenger.failures().cut(failure, Objects.requireNonNull(communicator).context);
        }
    }

    @Override
    protected void collect(Operation part) {
        if (part instanceof Receive receive && (receive.stamp() != stamp || isShort(receive))) {
            objectTo(receive);
        }
        part.recycle();
    }

    private static boolean isShort(Receive receive) {
        return receive.receivedBytes() < receive.data().length() && receive.failure() == null;
    }

    private void objectTo(Receive receive) {
        Failure failure = receive.failure();
        if (failure != null && failure.isInterruption()) {
            return;
        }
        boolean remote = receive.source() < localSources;
        int rank = remote ? receive.source() : receive.source() - localSources;
        if (receive.stamp() != stamp || endedEarly(receive)) {
            String other = "rank " + rank + (remote ? " of the remote group" : " of the communicator");
            messenger.trouble().outOfStep(Stamp.disagreement(stamp, receive.stamp(), other));
        } else if (takesShortVector) {
            data.segments.cutTo(receive.receivedBytes());
        } else if (!allowsShortBlocks()) {
            fail(Failure.tooShort(rank, receive.receivedBytes(), receive.data().length()));
        }
    }

    /** {@return whether this rank would wait for further segments of a block that its sender has finished} */
    private boolean endedEarly(Receive receive) {
        return data.segments.isUneven()
                && data.segments.isFull(receive.data().length())
                && !data.segments.isFull(receive.receivedBytes());
    }

    @Override
    public void recycle() {
        data.close();
        reduction = null;
        runsUsersCode = false;
        if (counted != null) {
            counted = null;
            data.skipsEmptyBlocks = false;
        }
        takesShortVector = false;
        engine.spareCalls.give(this);
    }
}
