package mpi;

import static mpi.Spans.count;
import static mpi.Spans.memory;
import static mpi.Spans.offset;
import static mpi.Spans.type;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A communicator's sends and receives that are set up once and started many times. */
public sealed interface PersistentMessageOperations permits Comm {
    /** {@return a request whose every start is a standard send} */
    @MpiCall("MPI_Send_init")
    default Prequest sendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sendInit(buf, 0, count, type, dest, tag);
    }

    /** {@return {@link #sendInit(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Send_init")
    default Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sendInit((Object) buf, count, type, dest, tag);
    }

    /** {@return a request whose every start is a synchronous send} */
    @MpiCall("MPI_Ssend_init")
    default Prequest sSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sSendInit(buf, 0, count, type, dest, tag);
    }

    /** {@return {@link #sSendInit(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Ssend_init")
    default Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sSendInit((Object) buf, count, type, dest, tag);
    }

    /** {@return a request whose every start is a buffered send} */
    @MpiCall("MPI_Bsend_init")
    default Prequest bSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return bSendInit(buf, 0, count, type, dest, tag);
    }

    /** {@return {@link #bSendInit(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Bsend_init")
    default Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return bSendInit((Object) buf, count, type, dest, tag);
    }

    /** {@return a request whose every start is a send whose receive need not have been posted} */
    @MpiCall("MPI_Rsend_init")
    default Prequest rSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sendInit(buf, count, type, dest, tag);
    }

    /** {@return {@link #rSendInit(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Rsend_init")
    default Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return rSendInit((Object) buf, count, type, dest, tag);
    }

    /** {@return a request whose every start is a receive} */
    @MpiCall("MPI_Recv_init")
    default Prequest recvInit(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return recvInit(buf, 0, count, type, source, tag);
    }

    /** {@return {@link #recvInit(Object, int, Datatype, int, int)}} */
    @MpiCall("MPI_Recv_init")
    default Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return recvInit((Object) buf, count, type, source, tag);
    }

    /**
     * {@return a request for a message of equal partitions, each of {@code count} items} After each start, a partition
     * leaves when {@link Prequest#pReady} is called for it. It pairs only with a {@link #pRecvInit}, in the order made.
     */
    @MpiCall("MPI_Psend_init")
    default Prequest pSendInit(
            @Nullable Object buf, int partitions, long count, Datatype type, int dest, int tag, @Nullable Info info)
            throws MPIException {
        return pSendInit(buf, 0, partitions, count, type, dest, tag);
    }

    /**
     * {@return a request that receives a {@link #pSendInit}'s messages} Its partitions need not be the sender's. It
     * takes no wildcards.
     */
    @MpiCall("MPI_Precv_init")
    default Prequest pRecvInit(
            @Nullable Object buf, int partitions, long count, Datatype type, int source, int tag, @Nullable Info info)
            throws MPIException {
        return pRecvInit(buf, 0, partitions, count, type, source, tag);
    }

    /** {@return a request whose every start is a standard send of the span} */
    @MpiCall("MPI_Send_init")
    default Prequest sendInit(Span buf, int dest, int tag) throws MPIException {
        return sendInit(memory(buf), offset(buf), count(buf), type(buf), dest, tag);
    }

    /** {@return a request whose every start is a synchronous send of the span} */
    @MpiCall("MPI_Ssend_init")
    default Prequest sSendInit(Span buf, int dest, int tag) throws MPIException {
        return sSendInit(memory(buf), offset(buf), count(buf), type(buf), dest, tag);
    }

    /** {@return a request whose every start is a buffered send of the span} */
    @MpiCall("MPI_Bsend_init")
    default Prequest bSendInit(Span buf, int dest, int tag) throws MPIException {
        return bSendInit(memory(buf), offset(buf), count(buf), type(buf), dest, tag);
    }

    /** {@return a request whose every start is a send of the span whose receive need not have been posted} */
    @MpiCall("MPI_Rsend_init")
    default Prequest rSendInit(Span buf, int dest, int tag) throws MPIException {
        return sendInit(memory(buf), offset(buf), count(buf), type(buf), dest, tag);
    }

    /** {@return a request whose every start is a receive into the span} */
    @MpiCall("MPI_Recv_init")
    default Prequest recvInit(Span buf, int source, int tag) throws MPIException {
        return recvInit(memory(buf), offset(buf), count(buf), type(buf), source, tag);
    }

    /**
     * {@return a request that sends the span in so many equal partitions} After each start, a partition leaves when
     * {@link Prequest#pReady} is called for it.
     */
    @MpiCall("MPI_Psend_init")
    default Prequest pSendInit(Span buf, int partitions, int dest, int tag, @Nullable Info info) throws MPIException {
        return pSendInit(
                memory(buf),
                offset(buf),
                partitions,
                Spans.perPartition((Comm) this, buf, partitions),
                type(buf),
                dest,
                tag);
    }

    /** {@return a request that receives a partitioned send's messages into so many equal partitions of the span} */
    @MpiCall("MPI_Precv_init")
    default Prequest pRecvInit(Span buf, int partitions, int source, int tag, @Nullable Info info) throws MPIException {
        return pRecvInit(
                memory(buf),
                offset(buf),
                partitions,
                Spans.perPartition((Comm) this, buf, partitions),
                type(buf),
                source,
                tag);
    }

    private Prequest sendInit(@Nullable Object buf, long offset, long count, Datatype type, int dest, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return new Prequest(comm, comm.newSend(buf, offset, count, type, dest, tag, false));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Prequest sSendInit(@Nullable Object buf, long offset, long count, Datatype type, int dest, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return new Prequest(comm, comm.newSend(buf, offset, count, type, dest, tag, true));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Prequest bSendInit(@Nullable Object buf, long offset, long count, Datatype type, int dest, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return new Prequest(comm, new BufferedSend(comm, buf, offset, count, type, dest, tag));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Prequest recvInit(@Nullable Object buf, long offset, long count, Datatype type, int source, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return new Prequest(comm, comm.newReceive(buf, offset, count, type, source, tag));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Prequest pSendInit(
            @Nullable Object buf, long offset, int partitions, long count, Datatype type, int dest, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return new Prequest(comm, Partitions.send(comm, buf, offset, partitions, count, type, dest, tag));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }

    private Prequest pRecvInit(
            @Nullable Object buf, long offset, int partitions, long count, Datatype type, int source, int tag) {
        CommState comm = ((Comm) this).state();
        try (var _ = comm.rank.enter()) {
            return new Prequest(comm, Partitions.receive(comm, buf, offset, partitions, count, type, source, tag));
        } catch (RuntimeException | Error e) {
            throw comm.raise(e);
        }
    }
}
