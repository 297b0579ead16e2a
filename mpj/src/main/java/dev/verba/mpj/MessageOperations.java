package dev.verba.mpj;

import java.util.Objects;
import mpi.Internals;
import mpi.Span;
import org.jspecify.annotations.Nullable;

/** The messages of a {@link Comm}. Every send has read its buffer by the time that it returns. */
abstract class MessageOperations extends CollectiveOperations {
    /** Sends a message. One of up to 128 KiB does not wait for its receive. */
    public void Send(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        if (Items.isPlain(buf, type) && dest >= 0) {
            self().core().send(Items.span(buf, offset, count, type), dest, Numbers.sentTag(tag));
        } else {
            self().core().send(message(buf, offset, count, type, dest), self().destination(dest), Numbers.sentTag(tag));
        }
    }

    /** Sends a message, and returns once its receive has begun. */
    public void Ssend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        self().core().sSend(message(buf, offset, count, type, dest), self().destination(dest), Numbers.sentTag(tag));
    }

    /** Sends a message that fits the attached buffer, and returns at once. */
    public void Bsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        Ibsend(buf, offset, count, type, dest, tag);
    }

    /** The same as {@link #Send}: the receive need not have been posted. */
    public void Rsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        Send(buf, offset, count, type, dest, tag);
    }

    /** Starts a {@link #Send}. */
    public Request Isend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        Span message = dest == Numbers.PROC_NULL ? Messages.NOTHING : Messages.toStart(buf, offset, count, type);
        return new Request(self().core().iSend(message, self().destination(dest), Numbers.sentTag(tag)), null);
    }

    /** Starts an {@link #Ssend}. */
    public Request Issend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        Span message = dest == Numbers.PROC_NULL ? Messages.NOTHING : Messages.toStart(buf, offset, count, type);
        return new Request(self().core().isSend(message, self().destination(dest), Numbers.sentTag(tag)), null);
    }

    /** Does a {@link #Bsend}. Returns a request that is ready. */
    public Request Ibsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        mpi.Comm core = self().core();
        if (dest != Numbers.PROC_NULL) {
            Job.requireBufferRoom(
                    Items.areObjects(type)
                            ? 0
                            : Messages.of(buf, offset, count, type).sizeBytes());
        }
        Isend(buf, offset, count, type, dest, tag).Free();
        return new Request(Internals.finishedRequest(core), null);
    }

    /** The same as {@link #Isend}. */
    public Request Irsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return Isend(buf, offset, count, type, dest, tag);
    }

    /** Receives a message of at most so many items. The array need only hold those that come. */
    public Status Recv(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag)
            throws MPIException {
        if (Items.isPlain(buf, type) && type.size == 1 && source != Numbers.PROC_NULL && tag != Numbers.ANY) {
            // Made outside the JIT's boundaries, so that a caller who ignores it allocates nothing.
            long got = receiveElements(buf, offset, count, type, source, tag);
            return new Status((int) (got >>> Integer.SIZE), tag, (int) got, type.base);
        }
        return receiveOther(buf, offset, count, type, source, tag);
    }

    /** {@return the message's source in the upper half, and its elements in the lower} */
    private long receiveElements(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        Span room = Items.roomFor(buf, offset, count, type);
        Status status = Status.of(self().core().recv(room, self().source(source), Numbers.wantedTag(tag)), type);
        return (long) status.source << Integer.SIZE | Integer.toUnsignedLong(status.numEls);
    }

    private Status receiveOther(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        mpi.Comm core = self().core();
        if (Items.isPlain(buf, type) && source != Numbers.PROC_NULL) {
            Span room = Items.roomFor(buf, offset, count, type);
            return Status.of(core.recv(room, self().source(source), Numbers.wantedTag(tag)), type);
        }
        if (buf instanceof mpjbuf.Buffer && Messages.isPacked(type) && source != Numbers.PROC_NULL) {
            mpi.Message message = new mpi.Message();
            mpi.Status probed = message.mProbe(self().source(source), Numbers.wantedTag(tag), core);
            Landing landing = new Landing(buf, offset, count, type, Internals.bytesOf(probed));
            return landing.finish(message.mRecv(landing.span));
        }
        Landing landing = landing(buf, offset, count, type, source);
        return landing.finish(core.recv(landing.span, self().source(source), Numbers.wantedTag(tag)));
    }

    /** Starts a {@link #Recv}. The array is written only by the call that completes the request. */
    public Request Irecv(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag)
            throws MPIException {
        Landing landing = landing(buf, offset, count, type, source);
        return new Request(self().core().iRecv(landing.span, self().source(source), Numbers.wantedTag(tag)), landing);
    }

    /** Waits for a message without receiving it. */
    public Status Probe(int source, int tag) throws MPIException {
        return new Status(self().core().probe(self().source(source), Numbers.wantedTag(tag)));
    }

    /** {@return what {@link #Probe} would, or null if that would wait} */
    public @Nullable Status Iprobe(int source, int tag) throws MPIException {
        mpi.Status found = self().core().iProbe(self().source(source), Numbers.wantedTag(tag));
        return found == null ? null : new Status(found);
    }

    /** {@return a request whose every start is an {@link #Isend}} */
    public Prequest Send_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        var _ = self().destination(dest);
        return new Prequest(() -> Isend(buf, offset, count, type, dest, tag));
    }

    /** {@return a request whose every start is an {@link #Issend}} */
    public Prequest Ssend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        var _ = self().destination(dest);
        return new Prequest(() -> Issend(buf, offset, count, type, dest, tag));
    }

    /** {@return a request whose every start is an {@link #Ibsend}} */
    public Prequest Bsend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        var _ = self().destination(dest);
        return new Prequest(() -> Ibsend(buf, offset, count, type, dest, tag));
    }

    /** {@return a request whose every start is an {@link #Irsend}} */
    public Prequest Rsend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        var _ = self().destination(dest);
        return new Prequest(() -> Irsend(buf, offset, count, type, dest, tag));
    }

    /** {@return a request whose every start is an {@link #Irecv}} */
    public Prequest Recv_init(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag)
            throws MPIException {
        var _ = self().source(source);
        return new Prequest(() -> Irecv(buf, offset, count, type, source, tag));
    }

    /** Sends and receives at the same time, even in one array. */
    public Status Sendrecv(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            int dest,
            int sendTag,
            @Nullable Object recvBuf,
            int recvOffset,
            int recvCount,
            Datatype recvType,
            int source,
            int recvTag)
            throws MPIException {
        Comm comm = self();
        Span sent = message(sendBuf, sendOffset, sendCount, sendType, dest);
        boolean direct = Items.isPlain(recvBuf, recvType) && source != Numbers.PROC_NULL;
        Landing landing = direct ? null : landing(recvBuf, recvOffset, recvCount, recvType, source);
        Span room = landing != null ? landing.span : Items.roomFor(recvBuf, recvOffset, recvCount, recvType);
        if (direct
                && Objects.equals(sent.memory(), recvBuf)
                && (sendOffset != recvOffset || !sendType.equals(recvType))) {
            // The library itself takes care of two buffers that coincide.
            sent = Messages.copied(sendBuf, sendOffset, sendCount, sendType);
        }
        mpi.Status arrived = comm.core()
                .sendRecv(
                        sent,
                        comm.destination(dest),
                        Numbers.sentTag(sendTag),
                        room,
                        comm.source(source),
                        Numbers.wantedTag(recvTag));
        return landing != null ? landing.finish(arrived) : Status.of(arrived, recvType);
    }

    /** Sends the buffer and receives into it. */
    public Status Sendrecv_replace(
            @Nullable Object buf, int offset, int count, Datatype type, int dest, int sendTag, int source, int recvTag)
            throws MPIException {
        return Sendrecv(buf, offset, count, type, dest, sendTag, buf, offset, count, type, source, recvTag);
    }

    private static Span message(@Nullable Object buf, int offset, int count, Datatype type, int dest) {
        return dest == Numbers.PROC_NULL ? Messages.NOTHING : Messages.of(buf, offset, count, type);
    }

    private static Landing landing(@Nullable Object buf, int offset, int count, Datatype type, int source) {
        return source == Numbers.PROC_NULL ? new Landing(null, 0, 0, type) : new Landing(buf, offset, count, type);
    }
}
