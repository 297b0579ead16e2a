package dev.verba.engine.file;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Operator;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import dev.verba.engine.collective.Collective;
import dev.verba.engine.collective.CollectiveCall;
import dev.verba.engine.collective.Collectives;
import dev.verba.engine.group.Communicator;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.p2p.Send;
import dev.verba.engine.progress.Operation;
import java.util.Objects;

/** The ranks that have opened a file together, and their messages. What it returns is ready to start. */
final class Team {
    static final int VIEW_TAG = 0;
    static final int DATA_TAG = 1;
    static final int POINTER_QUESTION_TAG = 2;
    static final int POINTER_ANSWER_TAG = 3;
    static final int PAUSE_TAG = 4;

    final Site site;
    final int rank;
    final int size;

    private final Communicator communicator;
    private final Collectives collectives;

    Team(Site site, Communicator communicator) {
        this.site = site;
        this.communicator = communicator;
        rank = communicator.rank();
        size = communicator.size();
        collectives = new Collectives(site.collectives(), communicator);
    }

    /** Its data is still to be opened. */
    Send send(int to, int tag) {
        Send send = site.messenger().newSend();
        send.data().close();
        send.address(communicator.group().peer(to), communicator.context(), rank, tag, 0, false);
        return send;
    }

    /** Its data is still to be opened. */
    Receive receive(int from, int tag) {
        Receive receive = site.messenger().newReceive();
        receive.data().close();
        receive.address(communicator.context(), from, tag);
        return receive;
    }

    Send send(long[] numbers, int to, int tag) {
        Send send = send(to, tag);
        open(send.data(), numbers);
        return send;
    }

    Receive receive(long[] numbers, int from, int tag) {
        Receive receive = receive(from, tag);
        open(receive.data(), numbers);
        return receive;
    }

    /** Leaves the least of all ranks' values in each place. */
    Operation least(long[] numbers) {
        CollectiveCall call = collectives.newCall(Collective.ALL_REDUCE);
        open(call.output().whole(), numbers);
        collectives.allReduce(call, true, Objects.requireNonNull(Operator.MIN.on(Primitive.LONG)));
        return call;
    }

    /** The table has a row for each rank, of which this rank has filled its own. */
    Operation gather(long[] table) {
        CollectiveCall call = collectives.newCall(Collective.ALL_GATHER);
        open(call.output().whole(), table);
        call.output().cutInto(size);
        collectives.allGather(call, true);
        return call;
    }

    Operation broadcast(long[] numbers, int root) {
        CollectiveCall call = collectives.newCall(Collective.BROADCAST);
        open(call.output().whole(), numbers);
        collectives.broadcast(call, root);
        return call;
    }

    Operation broadcast(byte[] bytes, int root) {
        CollectiveCall call = collectives.newCall(Collective.BROADCAST);
        open(call.output().whole(), bytes);
        collectives.broadcast(call, root);
        return call;
    }

    static void open(Cursor cursor, long[] numbers) {
        cursor.open(numbers, numbers.length, Type.of(Primitive.LONG).compile(), true);
    }

    static void open(Cursor cursor, byte[] bytes) {
        cursor.open(bytes, bytes.length, Type.of(Primitive.BYTE).compile(), true);
    }
}
