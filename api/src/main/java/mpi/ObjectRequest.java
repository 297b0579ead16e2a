package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.Communicates.Flow;
import dev.verba.api.hook.Communicates.Form;
import dev.verba.api.hook.Communicates.Kind;
import dev.verba.api.hook.Communicates.Side;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The request of {@link Comm#iRecvObject}. It is waited for, tested and cancelled like any other, and then holds the object.
 *
 * @param <T> the type that the receiver named
 */
public final class ObjectRequest<T> extends Request {
    private final Function<Status, Received<@Nullable T>> reader;

    /** Null until it has been completed. */
    private volatile @Nullable Status outcome;

    private @Nullable Failure failure;
    private @Nullable Received<@Nullable T> result;

    private ObjectRequest(CommState comm, Operation receive, Function<Status, Received<@Nullable T>> reader) {
        super(comm, receive);
        this.reader = reader;
    }

    @MpiCall("MPI_Irecv")
    @Communicates(
            kind = Kind.MESSAGE,
            form = Form.NON_BLOCKING,
            received = @Side(flow = Flow.ONE, buffer = "buf", peer = "source", tag = "tag"),
            comm = "comm")
    static <T> ObjectRequest<T> iRecv(
            Span buf, int source, int tag, Comm comm, Function<Status, Received<@Nullable T>> reader) {
        return comm.state().locked(state -> {
            Operation receive = state.newReceive(buf.memory(), 0, buf.count(), MPI.BYTE, source, tag);
            state.checkRoomForRequest();
            receive.start();
            return new ObjectRequest<>(state, receive, reader);
        });
    }

    @Override
    @Nullable
    Failure retire() {
        Status status = status();
        failure = super.retire();
        outcome = status;
        return failure;
    }

    /** {@return the object, after an {@code MPI_Wait} if that is still needed} It is null if the receive was cancelled. */
    public @Nullable T value() throws MPIException {
        return received().value();
    }

    /** {@return what {@link #value} would, with the message's status} */
    public Received<@Nullable T> received() throws MPIException {
        if (outcome == null) {
            waitFor();
        }
        return read();
    }

    private synchronized Received<@Nullable T> read() {
        Status status = outcome;
        if (status == null || failure != null) {
            throw Objects.requireNonNull(comm)
                    .raise(
                            failure != null
                                    ? Mistake.of(failure)
                                    : new Mistake(MPI.ERR_REQUEST, "The request was freed, so its object is lost."));
        }
        if (result == null) {
            result = reader.apply(status);
        }
        return result;
    }
}
