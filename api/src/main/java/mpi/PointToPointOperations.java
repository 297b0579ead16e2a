package mpi;

import static mpi.Spans.count;
import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.type;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.message.Exchange;
import dev.verba.engine.message.Receive;
import dev.verba.engine.message.Send;
import org.jspecify.annotations.Nullable;

/** A communicator's blocking messages from one rank to another. Those between two ranks do not overtake each other. */
public sealed interface PointToPointOperations permits Comm {
    /** Sends a message, and returns once the buffer may be changed. A long one waits for its receive. */
    @MpiCall("MPI_Send")
    default void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendItems(buf, 0, count, type, dest, tag);
    }

    /** Sends a message, and returns once its receive has begun. */
    @MpiCall("MPI_Ssend")
    default void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sSend(buf, 0, count, type, dest, tag);
    }

    /** Sends a copy of a message and returns at once. One of over 4 KiB needs room from {@link MPI#attachBuffer}. */
    @MpiCall("MPI_Bsend")
    default void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        bSend(buf, 0, count, type, dest, tag);
    }

    /** Gives this communicator's buffered sends room of their own, in place of that of {@link MPI#attachBuffer}. */
    @MpiCall("MPI_Comm_attach_buffer")
    default void attachBuffer(byte[] buffer) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.bufferedSends().attach(buffer);
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    /** Waits until this communicator's own room is free. Returns the array that was attached, or null if none was. */
    @MpiCall("MPI_Comm_detach_buffer")
    default byte @Nullable [] detachBuffer() throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return comm.bufferedSends().detach(comm.rank.progress);
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    /** Waits until the messages that are now in this communicator's own room have left. */
    @MpiCall("MPI_Comm_flush_buffer")
    default void flushBuffer() throws MPIException {
        iFlushBuffer().waitFor();
    }

    /** {@return a request that finishes when {@link #flushBuffer} would return} */
    @MpiCall("MPI_Comm_iflush_buffer")
    default Request iFlushBuffer() throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return comm.bufferedSends().flush(comm);
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    /** The same as {@link #send}: the receive need not have been posted. */
    @MpiCall("MPI_Rsend")
    default void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(buf, count, type, dest, tag);
    }

    /** Receives a message of at most {@code count} items. Returns its source, tag and length. */
    @MpiCall("MPI_Recv")
    default Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return recvItems(buf, 0, count, type, source, tag);
    }

    /** Sends and receives at the same time, so that a ring or a swap cannot deadlock. Returns the receive's status. */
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
        return sendRecv(
                sendbuf, 0, sendcount, sendtype, dest, sendtag, recvbuf, 0, recvcount, recvtype, source, recvtag);
    }

    /** Sends the buffer and receives into it, through a copy of the message. Returns the receive's status. */
    @MpiCall("MPI_Sendrecv_replace")
    default Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
    }

    /** Waits for a message without receiving it. Returns its source, tag and length. */
    @MpiCall("MPI_Probe")
    default Status probe(int source, int tag) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return new Probe(comm, source, tag).await();
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    /** {@return the status of the message that a receive would match now, or null if there is none} */
    @MpiCall("MPI_Iprobe")
    default @Nullable Status iProbe(int source, int tag) throws MPIException {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return new Probe(comm, source, tag).test();
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    /** Sends a span, and returns once it may be changed. A long one waits for its receive. */
    @MpiCall("MPI_Send")
    default void send(Span buf, int dest, int tag) throws MPIException {
        sendItems(memory(buf), offset(buf), count(buf), type(buf), dest, tag);
    }

    /** Sends a span, and returns once its receive has begun. */
    @MpiCall("MPI_Ssend")
    default void sSend(Span buf, int dest, int tag) throws MPIException {
        sSend(memory(buf), offset(buf), count(buf), type(buf), dest, tag);
    }

    /** Sends a copy of a span and returns at once. One of over 4 KiB needs room from {@link MPI#attachBuffer}. */
    @MpiCall("MPI_Bsend")
    default void bSend(Span buf, int dest, int tag) throws MPIException {
        bSend(memory(buf), offset(buf), count(buf), type(buf), dest, tag);
    }

    /** The same as {@link #send(Span, int, int)}: the receive need not have been posted. */
    @MpiCall("MPI_Rsend")
    default void rSend(Span buf, int dest, int tag) throws MPIException {
        sendItems(memory(buf), offset(buf), count(buf), type(buf), dest, tag);
    }

    /** Receives a message into a span, which it need not fill. Returns its source, tag and length. */
    @MpiCall("MPI_Recv")
    default Status recv(Span buf, int source, int tag) throws MPIException {
        return recvItems(memory(buf), offset(buf), count(buf), type(buf), source, tag);
    }

    /** Sends and receives at the same time, so that a ring or a swap cannot deadlock. Returns the receive's status. */
    @MpiCall("MPI_Sendrecv")
    default Status sendRecv(Span sendbuf, int dest, int sendtag, Span recvbuf, int source, int recvtag)
            throws MPIException {
        return sendRecv(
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

    /** Sends the span and receives into it, through a copy of the message. Returns the receive's status. */
    @MpiCall("MPI_Sendrecv_replace")
    default Status sendRecvReplace(Span buf, int dest, int sendtag, int source, int recvtag) throws MPIException {
        return sendRecv(buf, dest, sendtag, buf, source, recvtag);
    }

    private void sendItems(@Nullable Object buf, long offset, long count, Datatype type, int dest, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            Send unfinished = comm.startSend(buf, offset, count, type, dest, tag, true);
            if (unfinished != null) {
                comm.finish(unfinished);
            }
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private void sSend(@Nullable Object buf, long offset, long count, Datatype type, int dest, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.run(comm.newSend(buf, offset, count, type, dest, tag, true));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private void bSend(@Nullable Object buf, long offset, long count, Datatype type, int dest, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            comm.run(new BufferedSend(comm, buf, offset, count, type, dest, tag));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Status recvItems(@Nullable Object buf, long offset, long count, Datatype type, int source, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            Receive receive = comm.receive(buf, offset, count, type, source, tag);
            // Made outside the JIT's boundaries, so that a caller who ignores it allocates nothing.
            Status status = new Status(receive.source(), receive.tag(), receive.receivedBytes());
            Outcomes.discard(receive);
            return status;
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Status sendRecv(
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
            return Outcomes.run(comm.rank, Exchange.of(comm.rank.messenger, send, receive));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }
}
