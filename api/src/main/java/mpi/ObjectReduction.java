package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.comm.Channel;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.p2p.Send;
import dev.verba.engine.serial.IncomingParcel;
import dev.verba.engine.serial.Parcel;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One reduction of objects, up a binomial tree to rank 0, so that a rank holds two objects at a time. The program's code runs
 * between the messages, outside the engine. A rank that has failed goes on, and passes an excuse in place of its object.
 */
final class ObjectReduction<T> {
    /** Communicators' constructors use the program's tags on the same channel. */
    private static final int TAG = Integer.MIN_VALUE;

    private final ObjectCall call;
    private final Class<? super T> type;
    private final BinaryOperator<T> merge;
    private final Class<?>[] others;
    private final Channel channel;
    private final int rank;

    private @Nullable Mistake failure;
    private @Nullable Parcel excuse;

    private ObjectReduction(ObjectCall call, Class<? super T> type, BinaryOperator<T> merge, Class<?>[] others) {
        this.call = call;
        this.type = type;
        this.merge = merge;
        this.others = others;
        channel = call.state.communicator.channel();
        rank = channel.rank();
    }

    @MpiCall("MPI_Reduce")
    @Communicates(comm = "comm", root = "root")
    static <T> @Nullable T reduce(
            Comm comm, T value, Class<? super T> type, BinaryOperator<T> merge, int root, Class<?>[] others) {
        return new ObjectCall(comm, true)
                .<@Nullable T>raising(call -> new ObjectReduction<>(call, type, merge, others).toRoot(value, root));
    }

    @MpiCall("MPI_Allreduce")
    @Communicates(comm = "comm")
    static <T> T allReduce(Comm comm, T value, Class<? super T> type, BinaryOperator<T> merge, Class<?>[] others) {
        return new ObjectCall(comm, true)
                .raising(call -> new ObjectReduction<>(call, type, merge, others).toAll(value));
    }

    private @Nullable T toRoot(T value, int root) {
        call.state.checkRoot(root);
        T merged = climb(value);
        if (rank == 0 && root != 0) {
            send(encode(merged), root);
        } else if (rank == root && root != 0) {
            merged = decode(receive(0), 0);
        }
        return unlessFailed(rank == root ? merged : null);
    }

    @SuppressWarnings("NullAway") // The result is null only if the program's values are.
    private T toAll(T value) {
        T merged = climb(value);
        Parcel result = rank == 0 ? encode(merged) : receive(parent());
        for (int step = Integer.highestOneBit(reach() - 1); step > 0; step /= 2) {
            send(result, rank + step);
        }
        return unlessFailed(rank == 0 ? merged : decode(result, 0));
    }

    private int parent() {
        return rank & (rank - 1);
    }

    /** {@return how many ranks this one's subtree has} */
    private int reach() {
        return Math.min(rank == 0 ? Integer.MAX_VALUE : Integer.lowestOneBit(rank), channel.size() - rank);
    }

    /** {@return the subtree's result, which has gone to the parent} */
    @SuppressWarnings("NullAway") // The values are null only if the program's are.
    private @Nullable T climb(T value) {
        attempt(() -> Mistake.requireGiven(merge, MPI.ERR_OP, "merge"));
        T merged = rank != 0 && reach() == 1 ? value : decode(encode(value).snapshot(), rank);
        for (int step = 1; step < reach(); step *= 2) {
            T left = merged;
            T right = decode(receive(rank + step), rank + step);
            merged = attempt(() -> combine(left, right));
        }
        if (rank != 0) {
            send(encode(merged), parent());
        }
        return merged;
    }

    private T combine(T left, T right) {
        try {
            return merge.apply(left, right);
        } catch (VirtualMachineError e) {
            throw e;
        } catch (RuntimeException | Error e) {
            throw new Mistake(MPI.ERR_OP, "The merging function threw " + e + ".", e);
        }
    }

    private Parcel encode(@Nullable T value) {
        return orExcuse(attempt(() -> call.encodeOrThrow(value)));
    }

    private @Nullable T decode(Parcel parcel, int sender) {
        if (excuse == null && parcel.isExcuse()) {
            excuse = parcel;
        }
        return attempt(() -> call.<T>decode(parcel, sender, call.expecting(type, others)));
    }

    private void send(Parcel parcel, int to) {
        call.state.runLocked(state -> {
            Send send = channel.send(to, TAG, 0);
            Spans.open(send.data(), ObjectCall.spanOf(parcel), false);
            try {
                state.run(send);
            } catch (Mistake e) {
                fail(e);
            }
        });
    }

    private Parcel receive(int from) {
        IncomingParcel incoming = call.newIncoming();
        return orExcuse(call.state.<@Nullable Parcel>locked(state -> {
            Receive receive = channel.receiveFromCall(from, TAG);
            Spans.open(receive.data(), ObjectCall.spanOf(incoming), true);
            try {
                return incoming.parcel(from, Outcomes.run(state.rank, receive).bytes());
            } catch (Mistake e) {
                fail(e);
                return null;
            }
        }));
    }

    /** {@return the step's result, or null if it or an earlier one has failed} */
    private <R> @Nullable R attempt(Supplier<@Nullable R> step) {
        try {
            return failure == null ? step.get() : null;
        } catch (Mistake e) {
            fail(e);
            return null;
        }
    }

    private void fail(Mistake cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    private Parcel orExcuse(@Nullable Parcel parcel) {
        if (parcel != null) {
            return parcel;
        }
        if (excuse == null) {
            Mistake cause = Objects.requireNonNull(failure);
            excuse = Parcel.excuse(cause.errorClass, "The call failed on rank " + rank + ": " + cause.text());
        }
        return excuse;
    }

    private @Nullable T unlessFailed(@Nullable T result) {
        if (failure != null) {
            throw failure;
        }
        return result;
    }
}
