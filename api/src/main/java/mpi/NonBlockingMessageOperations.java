package mpi;

import static mpi.Spans.count;
import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.type;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.message.Exchange;
import dev.verba.engine.message.Receive;
import dev.verba.engine.message.Send;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A communicator's sends and receives that return at once. Arrays and heap buffers serve as well as direct ones. */
public sealed interface NonBlockingMessageOperations permits Comm {
    /** Starts a send. Returns its request. The buffer must not change until that completes. */
    @MpiCall("MPI_Isend")
    default Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend(buf, 0, count, type, dest, tag);
    }

    /** {@return {@link #iSend(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Isend")
    default Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend((Object) buf, count, type, dest, tag);
    }

    /** Starts a send. Returns a request that completes once the receive has begun. */
    @MpiCall("MPI_Issend")
    default Request isSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return isSend(buf, 0, count, type, dest, tag);
    }

    /** {@return {@link #isSend(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Issend")
    default Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return isSend((Object) buf, count, type, dest, tag);
    }

    /** Sends a copy of a message, in room from {@link MPI#attachBuffer}. Returns a request that is ready. */
    @MpiCall("MPI_Ibsend")
    default Request ibSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return ibSend(buf, 0, count, type, dest, tag);
    }

    /** {@return {@link #ibSend(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Ibsend")
    default Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return ibSend((Object) buf, count, type, dest, tag);
    }

    /** {@return {@link #iSend(Object, int, Datatype, int, int)}} The receive need not have been posted. */
    @MpiCall("MPI_Irsend")
    default Request irSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend(buf, count, type, dest, tag);
    }

    /** {@return {@link #irSend(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Irsend")
    default Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return irSend((Object) buf, count, type, dest, tag);
    }

    /** Starts a receive. Returns its request. The buffer must not be used until that completes. */
    @MpiCall("MPI_Irecv")
    default Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return iRecv(buf, 0, count, type, source, tag);
    }

    /** {@return {@link #iRecv(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Irecv")
    default Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return iRecv((Object) buf, count, type, source, tag);
    }

    /** Starts a send and a receive. Returns one request for both, whose status is the receive's. */
    @MpiCall("MPI_Isendrecv")
    default Request iSendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        return iSendRecv(
                sendbuf, 0, sendcount, sendtype, dest, sendtag, recvbuf, 0, recvcount, recvtype, source, recvtag);
    }

    /** Starts sending a copy of the buffer and receiving into it. Returns one request for both. */
    @MpiCall("MPI_Isendrecv_replace")
    default Request iSendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return iSendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
    }

    /** Starts a send. Returns its request. The span must not change until that completes. */
    @MpiCall("MPI_Isend")
    default Request iSend(Span buf, int dest, int tag) throws MPIException {
        return iSend(memory(buf), offset(buf), count(buf), type(buf), dest, tag);
    }

    /** Starts a send. Returns a request that completes once the receive has begun. */
    @MpiCall("MPI_Issend")
    default Request isSend(Span buf, int dest, int tag) throws MPIException {
        return isSend(memory(buf), offset(buf), count(buf), type(buf), dest, tag);
    }

    /** Sends a copy of a span, in room from {@link MPI#attachBuffer}. Returns a request that is ready. */
    @MpiCall("MPI_Ibsend")
    default Request ibSend(Span buf, int dest, int tag) throws MPIException {
        return ibSend(memory(buf), offset(buf), count(buf), type(buf), dest, tag);
    }

    /** {@return {@link #iSend(Span, int, int)}} The receive need not have been posted. */
    @MpiCall("MPI_Irsend")
    default Request irSend(Span buf, int dest, int tag) throws MPIException {
        return iSend(memory(buf), offset(buf), count(buf), type(buf), dest, tag);
    }

    /** Starts a receive. Returns its request. The span must not be used until that completes. */
    @MpiCall("MPI_Irecv")
    default Request iRecv(Span buf, int source, int tag) throws MPIException {
        return iRecv(memory(buf), offset(buf), count(buf), type(buf), source, tag);
    }

    /** Starts a send and a receive. Returns one request for both, whose status is the receive's. */
    @MpiCall("MPI_Isendrecv")
    default Request iSendRecv(Span sendbuf, int dest, int sendtag, Span recvbuf, int source, int recvtag)
            throws MPIException {
        return iSendRecv(
                memory(sendbuf),
                offset(sendbuf),
                count(sendbuf),
                type(sendbuf),
                dest,
                sendtag,
                memory(recvbuf),
                offset(recvbuf),
                count(recvbuf),
                type(recvbuf),
                source,
                recvtag);
    }

    /** Starts sending a copy of the span and receiving into it. Returns one request for both. */
    @MpiCall("MPI_Isendrecv_replace")
    default Request iSendRecvReplace(Span buf, int dest, int sendtag, int source, int recvtag) throws MPIException {
        return iSendRecv(buf, dest, sendtag, buf, source, recvtag);
    }

    private Request iSend(@Nullable Object buf, long offset, long count, Datatype type, int dest, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.checkRoomForRequest();
            Send unfinished = comm.startSend(buf, offset, count, type, dest, tag, false);
            return new Request(comm, unfinished != null ? unfinished : comm.rank.messenger.completed());
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request isSend(@Nullable Object buf, long offset, long count, Datatype type, int dest, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return comm.start(comm.newSend(buf, offset, count, type, dest, tag, true));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request ibSend(@Nullable Object buf, long offset, long count, Datatype type, int dest, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return comm.start(new BufferedSend(comm, buf, offset, count, type, dest, tag));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request iRecv(@Nullable Object buf, long offset, long count, Datatype type, int source, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return comm.start(comm.newReceive(buf, offset, count, type, source, tag));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Request iSendRecv(
            @Nullable Object sendbuf,
            long sendOffset,
            long sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            long recvOffset,
            long recvcount,
            Datatype recvtype,
            int source,
            int recvtag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            Send send = comm.newSend(sendbuf, sendOffset, sendcount, sendtype, dest, sendtag, false);
            Receive receive = comm.newReceive(recvbuf, recvOffset, recvcount, recvtype, source, recvtag);
            return comm.start(Exchange.of(comm.rank.messenger, send, receive));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }
}
