package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.Communicates.Flow;
import dev.verba.api.hook.Communicates.Form;
import dev.verba.api.hook.Communicates.Kind;
import dev.verba.api.hook.Communicates.Side;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.p2p.Arrival;
import dev.verba.engine.p2p.Receive;
import java.nio.Buffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds a probed message, which no other thread can then take, until it is received. */
public final class Message implements AutoCloseable {
    /** Null while it holds no message. */
    @Nullable
    CommState comm;

    /** Null for the message from PROC_NULL. */
    @Nullable
    Arrival arrival;

    /** An empty holder. */
    public Message() {}

    /** {@return whether it holds no message} */
    public boolean isNull() {
        return comm == null;
    }

    /** {@return whether it holds the empty message from {@link MPI#PROC_NULL}} */
    public boolean isNoProc() {
        return comm != null && arrival == null;
    }

    /** Waits for a message, and takes it. Returns its source, tag and length. */
    @MpiCall("MPI_Mprobe")
    @Communicates(
            kind = Kind.PROBE,
            received = @Side(flow = Flow.ENVELOPE, peer = "source", tag = "tag"),
            comm = "comm")
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return Objects.requireNonNull(probe(source, tag, comm, true));
    }

    /** Takes a message if one has arrived. Returns its status, or null if none has. */
    @MpiCall("MPI_Improbe")
    @Communicates(
            kind = Kind.PROBE,
            received = @Side(flow = Flow.ENVELOPE, peer = "source", tag = "tag"),
            comm = "comm")
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        return probe(source, tag, comm, false);
    }

    private @Nullable Status probe(int source, int tag, Comm handle, boolean wait) {
        CommState state = Comm.stateOf(handle);
        return Entries.probe(state, this, source, tag, wait);
    }

    /** The lock is held. */
    @Nullable
    Status take(CommState state, int source, int tag, boolean wait) {
        if (arrival != null) {
            throw new Mistake(
                    MPI.ERR_ARG,
                    "This Message still holds one from rank " + arrival.source()
                            + ", which would be lost. Receive that first, or use a new Message.");
        }
        Probe probe = new Probe(state, source, tag);
        Status status = wait ? probe.await() : probe.test();
        if (status != null) {
            comm = state;
            arrival = probe.take();
        }
        return status;
    }

    /** Receives the message, which leaves this holder empty. Returns its source, tag and length. */
    @MpiCall("MPI_Mrecv")
    @Communicates(
            kind = Kind.MESSAGE,
            received = @Side(flow = Flow.ONE, buffer = "buf", count = "count", type = "type"))
    public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return imRecv(buf, count, type).waitStatus();
    }

    /** Starts receiving the message, which leaves this holder empty. Returns the receive's request. */
    @MpiCall("MPI_Imrecv")
    @Communicates(
            kind = Kind.MESSAGE,
            form = Form.NON_BLOCKING,
            received = @Side(flow = Flow.ONE, buffer = "buf", count = "count", type = "type"))
    public Request imRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return imRecv(new Span(buf, 0, count, type));
    }

    /** Receives the message into a span, which leaves this holder empty. Returns its source, tag and length. */
    @MpiCall("MPI_Mrecv")
    @Communicates(kind = Kind.MESSAGE, received = @Side(flow = Flow.ONE, buffer = "buf"))
    public Status mRecv(Span buf) throws MPIException {
        return imRecv(buf).waitStatus();
    }

    /** Starts receiving the message into a span, which leaves this holder empty. Returns the receive's request. */
    @MpiCall("MPI_Imrecv")
    @Communicates(kind = Kind.MESSAGE, form = Form.NON_BLOCKING, received = @Side(flow = Flow.ONE, buffer = "buf"))
    public Request imRecv(Span buf) throws MPIException {
        CommState state = comm;
        if (state == null) {
            throw LocalRank.current()
                    .raise(new Mistake(MPI.ERR_REQUEST, "This Message is empty. Fill it with mProbe or imProbe."));
        }
        return Entries.receive(state, this, buf);
    }

    /** The lock is held. */
    Request startReceive(CommState state, Span buf) {
        Receive receive = state.newReceive(
                Spans.memory(buf), Spans.offset(buf), Spans.count(buf), Spans.type(buf), MPI.PROC_NULL, 0);
        if (arrival == null) {
            receive.start();
        } else {
            receive.start(arrival);
        }
        comm = null;
        arrival = null;
        return new Request(state, receive);
    }

    /** {@return {@link #imRecv(Object, int, Datatype)}} */
    @MpiCall("MPI_Imrecv")
    @Communicates(
            kind = Kind.MESSAGE,
            form = Form.NON_BLOCKING,
            received = @Side(flow = Flow.ONE, buffer = "buf", count = "count", type = "type"))
    public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return imRecv((Object) buf, count, type);
    }

    /** Drops the message, if it holds one, by an {@code MPI_Imrecv} of nothing, so that its sender does not wait. */
    @Override
    public void close() throws MPIException {
        if (!isNull()) {
            imRecv(Span.of(new byte[0])).free();
        }
    }
}
