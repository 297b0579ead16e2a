package mpi.pool;

import dev.verba.engine.error.Mistake;
import dev.verba.engine.serial.ExpectedClasses;
import dev.verba.engine.serial.IncomingParcel;
import dev.verba.engine.serial.Parcel;
import dev.verba.engine.serial.Serializer;
import java.util.List;
import java.util.Objects;
import mpi.Comm;
import mpi.MPI;
import mpi.Received;
import mpi.Span;
import mpi.Status;
import org.jspecify.annotations.Nullable;

/**
 * The pool's messages. Each is a bundle of parcels, so that one which cannot be read spoils no other. An order has a {@link
 * Kind} and then the tasks. A reply has the nanoseconds that it took, or null if the order was lost, and then an outcome for each task that was run.
 */
final class TaskCodec {
    static final int ORDER_TAG = 0;
    static final int REPLY_TAG = 1;

    /** What follows in an order. */
    enum Kind {
        /** Callables and runnables. */
        CALLS,
        /** A function, and items for it. */
        NEW_FUNCTION,
        /** Items for the last function. */
        SAME_FUNCTION,
        STOP
    }

    private final Serializer serializer = Serializer.unlimited();
    private final ExpectedClasses anything;

    /** The class lends its loader, which may be the only one that has the program's classes. */
    TaskCodec(Class<?> ofProgram) {
        anything = serializer.expecting(Object.class, List.of(ofProgram, Kind.class), true);
    }

    /** {@return a parcel that shares the value's arrays} The subject begins the text of a {@link TaskException}. */
    Parcel encode(@Nullable Object value, String subject) {
        try {
            return serializer.encode(value, null);
        } catch (Mistake e) {
            boolean isLambda = value != null && value.getClass().isHidden();
            throw new TaskException(
                    subject + " cannot be sent. " + e.text()
                            + (isLambda
                                    ? " A lambda that uses a field or method that is not static captures its object."
                                    : ""),
                    e.getCause());
        }
    }

    @Nullable
    Object decode(Parcel parcel, int sender) {
        try {
            return serializer.decode(parcel, sender, anything, null);
        } catch (Mistake e) {
            throw new TaskException(e.text(), e.getCause());
        }
    }

    /** {@return a bundle of the exception's stand-in and, if it can be serialised, itself} */
    Parcel encodeFailure(Throwable thrown) {
        Parcel standIn = encode(TaskException.standingFor(thrown), "The exception");
        try {
            return Parcel.bundle(List.of(standIn, encode(thrown, "The exception")));
        } catch (TaskException _) {
            return Parcel.bundle(List.of(standIn));
        }
    }

    Throwable decodeFailure(Parcel failure, int sender) {
        List<Parcel> forms = failure.unbundle();
        try {
            return (Throwable) Objects.requireNonNull(decode(forms.getLast(), sender));
        } catch (TaskException _) {
            return (Throwable) Objects.requireNonNull(decode(forms.getFirst(), sender));
        }
    }

    static Span spanOf(List<Parcel> parcels) {
        Parcel bundle = Parcel.bundle(parcels);
        return Span.of(bundle.memory(), bundle.bytes(), MPI.BYTE);
    }

    /** {@return the next message's parcels, or none if the heap has no room for them} */
    Received<List<Parcel>> receive(Comm comm, int source, int tag) {
        IncomingParcel incoming = serializer.newIncoming();
        Status status = comm.recv(Span.of(incoming, incoming.bytes(), MPI.BYTE), source, tag);
        try {
            return new Received<>(
                    incoming.parcel(status.getSource(), status.getLongCount(MPI.BYTE))
                            .unbundle(),
                    status);
        } catch (Mistake _) {
            return new Received<>(List.of(), status);
        }
    }

    static TaskException noRoom(String what, Status status) {
        return new TaskException(
                "The heap has no room for " + what + " of " + status.getLongCount(MPI.BYTE) + " bytes. Raise -Xmx.",
                null);
    }
}
