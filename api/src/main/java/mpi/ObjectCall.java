package mpi;

import dev.verba.engine.error.Mistake;
import dev.verba.engine.serial.ExpectedClasses;
import dev.verba.engine.serial.IncomingParcel;
import dev.verba.engine.serial.Parcel;
import dev.verba.engine.serial.Serializer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One operation on objects, made of operations on bytes. Nothing is raised until all of its steps are done, so that the
 * ranks stay in step.
 */
final class ObjectCall {
    private record Plugged(ObjectCodec codec) implements Serializer.Codec {
        @Override
        public byte[] encode(Object value) throws IOException {
            return codec.encode(value);
        }

        @Override
        public @Nullable Object decode(byte[] bytes, Class<?> type) throws IOException {
            return codec.decode(bytes, type);
        }
    }

    final CommState state;
    private final Comm comm;
    private final Serializer serializer;
    private final Serializer.@Nullable Codec codec;

    /** Why this rank sends an excuse in place of an object. */
    private @Nullable Mistake failure;

    ObjectCall(Comm comm, boolean usesCodec) {
        this.comm = comm;
        state = comm.runningState();
        serializer = state.rank.serializer();
        ObjectCodec own = state.objectCodec;
        codec = own == null || !usesCodec ? null : new Plugged(own);
    }

    void send(@Nullable Object value, int dest, int tag) {
        comm.send(spanOf(encode(value)), dest, tag);
        raiseOwnFailure();
    }

    Request startSend(@Nullable Object value, int dest, int tag) {
        Request request = comm.iSend(spanOf(encode(value).snapshot()), dest, tag);
        if (failure != null) {
            request.free();
        }
        raiseOwnFailure();
        return request;
    }

    <T> Received<@Nullable T> receive(Class<T> type, int source, int tag, Class<?>[] others) {
        ExpectedClasses expected = raising(_ -> expecting(type, others));
        IncomingParcel incoming = newIncoming();
        Status status = comm.recv(spanOf(incoming), source, tag);
        return open(incoming, status, expected);
    }

    <T> ObjectRequest<T> startReceive(Class<? super T> type, int source, int tag, Class<?>[] others) {
        ExpectedClasses expected = raising(_ -> expecting(type, others));
        IncomingParcel incoming = newIncoming();
        return ObjectRequest.iRecv(spanOf(incoming), source, tag, comm, status -> open(incoming, status, expected));
    }

    private <T> Received<@Nullable T> open(IncomingParcel incoming, Status status, ExpectedClasses expected) {
        int sender = status.getSource();
        try {
            T value = sender == MPI.PROC_NULL || status.cancelled
                    ? null
                    : decode(incoming.parcel(sender, status.bytes()), sender, expected);
            return new Received<@Nullable T>(value, status);
        } catch (RuntimeException | Error e) {
            throw state.raise(e);
        }
    }

    /** Runs steps whose mistakes go to the error handler. An error of the JVM's would leave the ranks out of step. */
    <T extends @Nullable Object> T raising(Function<ObjectCall, T> steps) {
        try {
            return steps.apply(this);
        } catch (Mistake | VirtualMachineError e) {
            throw state.raise(e);
        }
    }

    <T> @Nullable T broadcast(@Nullable T value, Class<T> type, int root, Class<?>[] others) {
        List<@Nullable T> got =
                this.<T>collective(Route.BROADCAST, root, Collections.singletonList(value), type, others);
        return got.isEmpty() ? value : got.getFirst();
    }

    /**
     * {@return the objects that come to this rank}
     *
     * @param values one, or one for each rank, as the route has it; ignored if this rank sends none
     */
    <T> List<@Nullable T> collective(
            Route route, int root, @Nullable List<?> values, Class<? super T> type, Class<?>[] others) {
        List<Parcel> arrived = route.exchange(comm, root, encodeEach(values, route.blocksSent(state, root)));
        requireNoFailure();
        List<@Nullable T> objects = new ArrayList<>(arrived.size());
        for (int i = 0; i < arrived.size(); i++) {
            objects.add(decode(arrived.get(i), route.sender(i, root), expecting(type, others)));
        }
        return objects;
    }

    /** {@return all objects, or all excuses} */
    private List<Parcel> encodeEach(@Nullable List<?> values, int count) {
        if (count == 0) {
            return List.of();
        }
        try {
            if (values == null || values.size() != count) {
                throw new Mistake(
                        MPI.ERR_COUNT,
                        "The list " + (values == null ? "is null" : "has " + values.size() + " values")
                                + ", but there are " + count + " ranks. Give one for each.");
            }
            return values.stream().map(this::encodeOrThrow).toList();
        } catch (Mistake e) {
            return Collections.nCopies(count, excuse(e));
        }
    }

    private Parcel encode(@Nullable Object value) {
        try {
            return encodeOrThrow(value);
        } catch (Mistake e) {
            return excuse(e);
        }
    }

    Parcel encodeOrThrow(@Nullable Object value) {
        return serializer.encode(value instanceof Supplied supplied ? supplied.get() : value, codec);
    }

    /** A value that is made only if this rank sends it. Its mistake fails the receivers too. */
    interface Supplied {
        Object get();
    }

    private Parcel excuse(Mistake cause) {
        failure = cause;
        return Parcel.excuse(
                MPI.ERR_TYPE, "Rank " + state.communicator.rank() + " could not send its object. " + cause.text());
    }

    private void requireNoFailure() {
        if (failure != null) {
            throw failure;
        }
    }

    private void raiseOwnFailure() {
        if (failure != null) {
            throw state.raise(failure);
        }
    }

    IncomingParcel newIncoming() {
        return serializer.newIncoming();
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The serializer has checked the class.
    <T> @Nullable T decode(Parcel parcel, int sender, ExpectedClasses expected) {
        return (T) serializer.decode(parcel, sender, expected, codec);
    }

    ExpectedClasses expecting(@Nullable Class<?> type, @Nullable Class<?> @Nullable [] others) {
        if (type == null || others == null) {
            throw noClass();
        }
        List<Class<?>> named = new ArrayList<>(others.length);
        for (Class<?> other : others) {
            if (other == null) {
                throw noClass();
            }
            named.add(other);
        }
        return serializer.expecting(type, named, named.contains(AnyClass.class));
    }

    private static Mistake noClass() {
        return new Mistake(MPI.ERR_TYPE, "An expected class is null. Name one, such as String.class.");
    }

    static Span spanOf(Parcel parcel) {
        return new Span(parcel.memory(), 0, parcel.bytes(), MPI.BYTE);
    }

    static Span spanOf(IncomingParcel incoming) {
        return new Span(incoming, 0, incoming.bytes(), MPI.BYTE);
    }
}
