package dev.verba.engine.onesided;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Operator;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import dev.verba.engine.comm.Channel;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call's work on one target. Get one from {@link Window#newAccess}, open its cursors, aim it, say what it does, and
 * {@link Window#issue} it. It completes when this rank's buffers are free; a flush tells when the target has it.
 */
public final class Access extends Composite {

    private final Messenger messenger;
    final OriginAccesses traffic;
    final Cursor origin = new Cursor();
    final Cursor compare = new Cursor();
    final Cursor result = new Cursor();

    RequestKind kind = RequestKind.PUT;
    Permit permit = Permit.UNCHECKED;
    Operator operator = Operator.REPLACE;
    Primitive element = Primitive.BYTE;

    int rank;
    long displacement;

    /** The target's items, and the byte at which they begin. */
    Type type = Reach.bytes();

    /** Whether they have no gaps. Their count is then of bytes. */
    boolean contiguous;

    /** How much they hold. */
    long targetBytes;

    long count;
    long offset;

    /** How much moves. It may be less than the items hold. */
    long bytes;

    /** The wire form of {@link #type}, if a message needs one. */
    byte @Nullable [] form;

    /** Whether a caller will read its outcome and recycle it. Otherwise it sees to both itself. */
    boolean watched;

    /** Memory of the carrier's that goes back when this completes. */
    @Nullable
    Slab slab;

    @Nullable
    Registration registration;

    // Its place in the target's list.
    long serial;

    @Nullable
    Access older;

    @Nullable
    Access newer;

    private final long[] answer = new long[WindowProtocol.ANSWER_LONGS];
    private @Nullable Target target;
    private boolean carried;
    private boolean answered;

    Access(Messenger messenger, OriginAccesses traffic) {
        super(messenger.progress());
        this.messenger = messenger;
        this.traffic = traffic;
    }

    /** {@return the cursor to open on the data that goes to the target} */
    public Cursor origin() {
        return origin;
    }

    /** {@return the cursor to open on the value that a compare-and-swap expects} */
    public Cursor compare() {
        return compare;
    }

    /** {@return the cursor to open on the buffer that takes the target's data} */
    public Cursor result() {
        return result;
    }

    /**
     * Says which items it is for.
     *
     * @param rank a rank of the window, or {@link Messenger#NOBODY}
     * @param displacement in the target's units
     */
    public Access aim(int rank, long displacement, long count, Type type) {
        this.rank = rank;
        this.displacement = displacement;
        this.count = count;
        this.type = type;
        return this;
    }

    public Access put() {
        return as(RequestKind.PUT, Operator.REPLACE, Primitive.BYTE);
    }

    public Access get() {
        return as(RequestKind.GET, Operator.NO_OP, Primitive.BYTE);
    }

    /** The operator must be defined on the element. */
    public Access accumulate(Operator operator, Primitive element, boolean fetching) {
        return as(fetching ? RequestKind.GET_ACCUMULATE : RequestKind.ACCUMULATE, operator, element);
    }

    public Access compareAndSwap(Primitive element) {
        return as(RequestKind.COMPARE_AND_SWAP, Operator.REPLACE, element);
    }

    private Access as(RequestKind newKind, Operator newOperator, Primitive newElement) {
        kind = newKind;
        operator = newOperator;
        element = newElement;
        return this;
    }

    boolean hasOperands() {
        return kind.movesData() && operator != Operator.NO_OP;
    }

    Target target() {
        return Objects.requireNonNull(target);
    }

    /** With no target, it has nothing to do. */
    void startOn(@Nullable Target newTarget) {
        target = newTarget;
        start();
    }

    /** Does one that nobody watches, with none of an operation's steps, if the carrier can. */
    boolean tryAtOnce(Carrier carrier, Target on) {
        begin();
        if (!carrier.tryAtOnce(this)) {
            return false;
        }
        handOver(on);
        return true;
    }

    @Override
    public void start() {
        begin();
        carried = target == null;
        answered = false;
        run();
    }

    @Override
    protected boolean startRound() {
        if (carried) {
            finish();
            return false;
        }
        carried = true;
        traffic.carry(this);
        return true;
    }

    /** Has the receive take the numbers with which a target answers a flush or a request for its key. */
    void takeAnswer(Receive reply) {
        reply.data().open(answer, answer.length, Channel.LONGS, true);
        answered = true;
    }

    @Override
    protected void collect(Operation part) {

        if (part instanceof Receive reply && !isInterrupted()) {
            target().hasRefusal |= (reply.stamp() & WindowProtocol.EARLIER_REFUSAL) != 0;
            Refusal refusal = Refusal.of(reply.stamp() & ~WindowProtocol.EARLIER_REFUSAL);
            if (refusal != Refusal.NONE) {
                Mistake cause = refusal.explain(rank, offset, bytes);
                fail(new Failure(Failure.Kind.REFUSED, String.valueOf(cause.getMessage()), cause));
            }
        }
        part.recycle();
    }

    private boolean isInterrupted() {
        Failure failure = failure();
        return failure != null && failure.isInterruption();
    }

    /** {@return whether all the window's ranks still live} If not, it has failed. */
    boolean checkRanks() {
        Failure death = traffic.death;
        if (death != null) {
            fail(death);
        }
        return death == null;
    }

    /** {@return whether all its buffers are still there} If not, it has failed. */
    boolean checkBuffers() {
        boolean alive = origin.isAlive() && compare.isAlive() && result.isAlive();
        if (!alive) {
            fail(Failure.BUFFER_CLOSED);
        }
        return alive;
    }

    private void finish() {
        if (answered && !isInterrupted()) {
            readAnswer(target());
        }
        if (slab != null) {
            messenger.scratch().release(slab);
            slab = null;
        }
        if (registration != null) {
            registration.release();
            registration = null;
        }
        if (target != null) {
            traffic.retire(this);
        }
        if (!watched) {
            handOver(target);
        }
    }

    /** Leaves its failure for the next call that completes accesses. */
    private void handOver(@Nullable Target heir) {
        Failure failure = failure();
        if (failure != null) {
            Objects.requireNonNull(heir)
                    .note(
                            failure.cause() instanceof Mistake || failure.isInterruption()
                                    ? Mistake.of(failure)
                                    : new Mistake(ErrorClass.BUFFER, failure.text()));
        }
        recycle();
    }

    private void readAnswer(Target from) {
        if (kind == RequestKind.KEY) {
            from.offer = Target.Offer.values()[(int) answer[0]];
            from.key = answer[1];
            from.address = answer[2];
        } else if (Refusal.of(answer[0]) != Refusal.NONE) {
            from.note(Refusal.of(answer[0]).explain(from.rank, answer[1], answer[2]));
        }
    }

    @Override
    public void recycle() {
        origin.close();
        compare.close();
        result.close();
        form = null;
        traffic.keep(this);
    }
}
