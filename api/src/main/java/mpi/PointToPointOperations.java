package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.message.Receive;
import dev.verba.engine.message.Send;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A communicator's messages from one rank to another. Those between two ranks do not overtake each other. */
public sealed interface PointToPointOperations permits Comm {
    /** Sends a message, and returns once the buffer may be changed. A long one waits for its receive. */
    @MpiCall("MPI_Send")
    default void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            Send send = comm.newSend(buf, count, type, dest, tag, false);
            send.start();
            comm.complete(send);
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Receives a message of at most {@code count} items. {@return its source, tag and length} */
    @MpiCall("MPI_Recv")
    default Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            Receive receive = comm.newReceive(buf, count, type, source, tag);
            receive.start();
            comm.rank.progress.await(receive);
            Status status = Outcomes.statusOf(receive);
            Outcomes.discard(receive);
            return status;
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Sends and receives at the same time, so that a ring or a swap cannot deadlock. {@return the receive's status} */
    @MpiCall("MPI_Sendrecv")
    default Status sendRecv(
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
            return Exchange.run(comm.rank, send, comm.newReceive(recvbuf, recvcount, recvtype, source, recvtag));
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Starts a send. {@return its request} The buffer must not change until that completes. */
    @MpiCall("MPI_Isend")
    default Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.checkRoomForRequest();
            Send send = comm.newSend(buf, count, type, dest, tag, false);
            send.start();
            return new Request(comm, send);
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** {@return {@link #iSend(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Isend")
    default Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend((Object) buf, count, type, dest, tag);
    }

    /** Starts a receive. {@return its request} The buffer must not be used until that completes. */
    @MpiCall("MPI_Irecv")
    default Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.checkRoomForRequest();
            Receive receive = comm.newReceive(buf, count, type, source, tag);
            receive.start();
            return new Request(comm, receive);
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** {@return {@link #iRecv(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Irecv")
    default Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return iRecv((Object) buf, count, type, source, tag);
    }
}
