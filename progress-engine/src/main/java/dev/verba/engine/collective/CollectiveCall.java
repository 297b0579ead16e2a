package dev.verba.engine.collective;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Reduction;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Schedule;
import dev.verba.engine.collective.schedule.Step;
import dev.verba.engine.group.Communicator;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.message.Composite;
import dev.verba.engine.message.Failure;
import dev.verba.engine.message.Messenger;
import dev.verba.engine.message.Operation;
import dev.verba.engine.message.Receive;
import dev.verba.engine.message.Send;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a schedule on one call's buffers. */
public final class CollectiveCall extends Composite {
    private final CollectiveEngine engine;
    private final Cursor input = new Cursor();
    private final Cursor output = new Cursor();
    private final Cursor copySource = new Cursor();
    private final Cursor copyTarget = new Cursor();
    private final Segments segments = new Segments();

    private @Nullable Communicator communicator;
    private @Nullable Reduction reduction;
    private List<Step> steps = List.of();
    private int tag;
    private int stamp;
    private long scratchBytes;
    private @Nullable Slab scratch;
    private int nextStep;

    CollectiveCall(Messenger messenger, CollectiveEngine engine) {
        super(messenger);
        this.engine = engine;
    }

    /** {@return the cursor to open on the send buffer} */
    public Cursor input() {
        return input;
    }

    /** {@return the cursor to open on the receive buffer} */
    public Cursor output() {
        return output;
    }

    void prepare(
            Communicator communicator,
            int tag,
            Method method,
            int root,
            Schedule schedule,
            long bytes,
            @Nullable Reduction reduction) {
        this.communicator = communicator;
        this.tag = tag;
        this.steps = schedule.steps();
        this.reduction = reduction;
        segments.prepare(schedule, bytes, reduction == null ? 1 : reduction.unitBytes(), engine.segmentBytes);
        stamp = Stamp.of(method, root, segments.count());
        scratchBytes = segments.scratchBytes(schedule.scratchBlocks());
    }

    @Override
    public void start() {
        begin();
        if (scratchBytes > 0) {
            scratch = Objects.requireNonNull(messenger.scratch().tryTake(Math.toIntExact(scratchBytes)));
        }
        segments.rewind();
        nextStep = 0;
        run();
    }

    @Override
    protected boolean startRound() {
        if (nextStep == steps.size()) {
            if (!segments.next()) {
                releaseScratch();
                return false;
            }
            nextStep = 0;
        }
        Communicator members = Objects.requireNonNull(communicator);
        while (nextStep < steps.size()) {
            // Not a pattern switch, which would cost every rank the making of a class at start-up.
            Step step = steps.get(nextStep++);
            if (step instanceof Step.Send send) {
                send(members, send);
            } else if (step instanceof Step.Combine combine) {
                combine(members, combine);
            } else if (step instanceof Step.Receive receive) {
                receive(members, messenger.newReceive(), receive.into(), receive.from());
            } else if (step instanceof Step.Copy copy) {
                copy(copy);
            } else {
                break;
            }
        }
        return true;
    }

    private void send(Communicator members, Step.Send step) {
        Send send = messenger.newSend();
        open(send.data(), step.data());
        send.address(members.group().peer(step.to()), members.collectiveContext(), members.rank(), tag, stamp, false);
        adopt(send);
        send.start();
    }

    private void combine(Communicator members, Step.Combine step) {
        Receive receive = messenger.newReceive();
        open(receive.combineWith(Objects.requireNonNull(reduction), step.incomingIsLeft()), step.local());
        receive(members, receive, step.into(), step.from());
    }

    private void receive(Communicator members, Receive receive, Blocks into, int from) {
        open(receive.data(), into);
        receive.address(members.collectiveContext(), from, tag);
        adopt(receive);
        receive.start();
    }

    private void copy(Step.Copy step) {
        open(copySource, step.data());
        open(copyTarget, step.into());
        if (copySource.isAlive() && copyTarget.isAlive()) {
            copyTarget.copyFrom(copySource, copySource.length());
        } else {
            fail(Failure.BUFFER_CLOSED);
        }
        copySource.close();
        copyTarget.close();
    }

    private void open(Cursor cursor, Blocks blocks) {
        long offset = segments.offset(blocks);
        long bytes = segments.length(blocks);
        if (blocks.area() == Blocks.Area.SCRATCH) {
            cursor.openNative(scratch == null ? 0 : scratch.address() + offset, bytes);
        } else {
            cursor.openRange(blocks.area() == Blocks.Area.INPUT ? input : output, offset, bytes);
        }
    }

    @Override
    protected void collect(Operation part) {
        if (part instanceof Receive receive && receive.stamp() != stamp) {
            messenger.trouble().outOfStep(Stamp.disagreement(stamp, receive.stamp(), receive.source()));
        }
        part.recycle();
    }

    private void releaseScratch() {
        if (scratch != null) {
            messenger.scratch().release(scratch);
            scratch = null;
        }
    }

    @Override
    public void recycle() {
        input.close();
        output.close();
        engine.spareCalls.give(this);
    }
}
