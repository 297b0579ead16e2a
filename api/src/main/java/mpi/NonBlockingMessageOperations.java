package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.message.Exchange;
import dev.verba.engine.message.Receive;
import dev.verba.engine.message.Send;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A communicator's sends and receives that return at once. Arrays and heap buffers serve as well as direct ones. */
public sealed interface NonBlockingMessageOperations permits Comm {
    /** Starts a send. {@return its request} The buffer must not change until that completes. */
    @MpiCall("MPI_Isend")
    default Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return comm.start(comm.newSend(buf, count, type, dest, tag, false));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** {@return {@link #iSend(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Isend")
    default Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend((Object) buf, count, type, dest, tag);
    }

    /** Starts a send. {@return a request that completes once the receive has begun} */
    @MpiCall("MPI_Issend")
    default Request isSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return comm.start(comm.newSend(buf, count, type, dest, tag, true));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** {@return {@link #isSend(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Issend")
    default Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return isSend((Object) buf, count, type, dest, tag);
    }

    /** Sends a copy of a message, in room from {@link MPI#attachBuffer}. {@return a request that is ready} */
    @MpiCall("MPI_Ibsend")
    default Request ibSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return comm.start(new BufferedSend(comm, buf, count, type, dest, tag));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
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

    /** Starts a receive. {@return its request} The buffer must not be used until that completes. */
    @MpiCall("MPI_Irecv")
    default Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return comm.start(comm.newReceive(buf, count, type, source, tag));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** {@return {@link #iRecv(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Irecv")
    default Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return iRecv((Object) buf, count, type, source, tag);
    }

    /** Starts a send and a receive. {@return one request for both, whose status is the receive's} */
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
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            Send send = comm.newSend(sendbuf, sendcount, sendtype, dest, sendtag, false);
            Receive receive = comm.newReceive(recvbuf, recvcount, recvtype, source, recvtag);
            return comm.start(new Exchange(comm.rank.messenger, send, receive));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Starts sending a copy of the buffer and receiving into it. {@return one request for both} */
    @MpiCall("MPI_Isendrecv_replace")
    default Request iSendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return iSendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
    }
}
