package dev.verba.engine.comm;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Operator;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import dev.verba.engine.collective.Collective;
import dev.verba.engine.collective.CollectiveCall;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.p2p.Arrival;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.p2p.Send;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The library's own messages among a communicator's members, apart from the program's. The operations that it returns are
 * ready to start, and its arrays are of bytes, ints or longs.
 */
public record Channel(Communicator members) {
    public static final Plan BYTES = Type.of(Primitive.BYTE).compile();
    public static final Plan LONGS = Type.of(Primitive.LONG).compile();
    private static final Plan INTS = Type.of(Primitive.INT).compile();

    public RankServices services() {
        return members.services;
    }

    public int rank() {
        return members.rank();
    }

    public int size() {
        return members.size();
    }

    public static void open(Cursor cursor, Object array) {
        Plan plan = array instanceof long[] ? LONGS : array instanceof int[] ? INTS : BYTES;
        cursor.open(array, Array.getLength(array), plan, true);
    }

    /** {@return a send with no data yet} */
    public Send send(int to, int tag, int stamp) {
        Send send = services().messenger().newSend();
        send.address(members.peers().peer(to), members.channelContext(), rank(), tag, stamp, false);
        return send;
    }

    public Send sendArray(Object array, int to, int tag) {
        return sendAs(rank(), array, members.peers().peer(to), tag);
    }

    /** {@return a send to any peer, which is to know this rank by that number} */
    Send sendAs(int source, Object array, int peer, int tag) {
        Send send = services().messenger().newSend();
        send.address(peer, members.channelContext(), source, tag, 0, false);
        open(send.data(), array);
        return send;
    }

    /** {@return a receive with no room yet} The sender may have reached Finalize, where it still serves requests. */
    public Receive receive(int from, int tag) {
        return receive(from, tag, Departures.UNKNOWN);
    }

    /** The same, for a message that only a call of the sender's program sends. */
    public Receive receiveFromCall(int from, int tag) {
        return receive(from, tag, members.peers().peer(from));
    }

    private Receive receive(int source, int tag, int peer) {
        Receive receive = services().messenger().newReceive();
        receive.address(members.channelContext(), source, tag, peer);
        return receive;
    }

    public Receive receiveArray(Object array, int from, int tag) {
        Receive receive = receive(from, tag);
        open(receive.data(), array);
        return receive;
    }

    public @Nullable Arrival peek(int from, int tag) {
        return services().messenger().peek(members.channelContext(), from, tag);
    }

    /** Waits for a message that fills the array. */
    void awaitArray(Object array, int source, int peer, int tag) {
        Receive receive = receive(source, tag, peer);
        open(receive.data(), array);
        run(receive);
    }

    /** {@return the peer's message, of any length, for which this rank has sent one} */
    byte[] swap(Send ours, int source, int peer, int tag) {
        ours.start();
        services()
                .progress()
                .await(Condition.of(
                        () -> peek(source, tag) != null || obstacle(peer) != null,
                        departures -> departures.sendsNoMore(peer)));
        Failure obstacle = obstacle(peer);
        if (obstacle != null) {
            throw Mistake.of(obstacle);
        }
        byte[] theirs = new byte
                [Math.toIntExact(Objects.requireNonNull(peek(source, tag)).bytes())];
        awaitArray(theirs, source, peer, tag);
        finish(ours);
        return theirs;
    }

    private @Nullable Failure obstacle(int peer) {
        return services().messenger().failures().obstacle(members.channelContext(), peer);
    }

    public Operation barrier() {
        CollectiveCall call = members.collectives().newCall(Collective.BARRIER);
        members.collectives().barrier(call);
        return call;
    }

    public Operation broadcast(Object array, int root) {
        CollectiveCall call = inPlace(Collective.BROADCAST, array);
        members.collectives().broadcast(call, root);
        return call;
    }

    /** Leaves the least of all ranks' values in each place. */
    public Operation least(long[] numbers) {
        CollectiveCall call = inPlace(Collective.ALL_REDUCE, numbers);
        members.collectives().allReduce(call, true, Objects.requireNonNull(Operator.MIN.on(Primitive.LONG)));
        return call;
    }

    /** The table has a row for each rank, of which this rank has filled its own. */
    public Operation allGather(Object table) {
        CollectiveCall call = inPlace(Collective.ALL_GATHER, table);
        call.output().cutInto(size());
        members.collectives().allGather(call, true);
        return call;
    }

    Operation allToAll(Object table) {
        CollectiveCall call = inPlace(Collective.ALL_TO_ALL, table);
        call.output().cutInto(size());
        members.collectives().allToAll(call, true);
        return call;
    }

    private CollectiveCall inPlace(Collective form, Object array) {
        CollectiveCall call = members.collectives().newCall(form);
        open(call.output().whole(), array);
        return call;
    }

    /** {@return every rank's values, one rank after another} It waits for them. */
    public long[] exchange(long... own) {
        long[] all = new long[own.length * size()];
        System.arraycopy(own, 0, all, own.length * rank(), own.length);
        run(allGather(all));
        return all;
    }

    /** Starts an operation, waits for it, recycles it, and throws its failure. */
    public void run(Operation operation) {
        operation.attend();
        operation.start();
        finish(operation);
    }

    /** The same, but a death or a revocation is no error. {@return whether neither came between} */
    boolean runDespiteFailures(Operation operation) {
        try {
            run(operation);
            return true;
        } catch (Mistake e) {
            if (e.errorClass != ErrorClass.PROC_FAILED && e.errorClass != ErrorClass.REVOKED) {
                throw e;
            }
            return false;
        }
    }

    void finish(Operation started) {
        services().progress().await(started);
        Failure failure = started.failure();
        started.recycle();
        if (failure != null) {
            throw Mistake.of(failure);
        }
    }
}
