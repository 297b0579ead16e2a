package dev.verba.mpj;

import dev.verba.datatype.Cursor;
import dev.verba.engine.serial.IncomingParcel;
import dev.verba.engine.serial.Parcel;
import dev.verba.engine.serial.Serializer;
import java.util.List;
import java.util.Objects;
import mpi.AnyClass;
import mpi.Internals;
import mpi.Span;

/**
 * Objects as messages. Every class is admitted: this API cannot reach another job, so a sender is one of the job's own
 * ranks, which has shown the job's secret.
 */
final class Parcels {
    static final Serializer SERIALIZER = Serializer.unlimited();
    static final Class<?> ANY = AnyClass.class;

    private Parcels() {}

    /** {@return the message of the objects} Unless it is a snapshot, it reads their primitive arrays as it leaves. */
    static Span of(Object[] objects, boolean snapshot) {
        if (objects.length == 0) {
            return Messages.NOTHING;
        }
        if (objects.length > Base.MAX_OBJECTS) {
            throw Errors.of(
                    mpi.MPI.ERR_COUNT,
                    "There are " + objects.length + " objects, but a message holds " + Base.MAX_OBJECTS
                            + ". Send several.");
        }
        Parcel parcel = snapshot ? encode(objects).snapshot() : encode(objects);
        return Internals.span(parcel.memory(), 0, parcel.bytes(), Base.ofObjects(objects.length));
    }

    private static Parcel encode(Object[] objects) {
        try {
            return SERIALIZER.encode(objects, null);
        } catch (RuntimeException e) {
            throw Errors.of(e);
        }
    }

    /** {@return room for a message of any length} */
    static Span incoming() {
        IncomingParcel room = SERIALIZER.newIncoming();
        return Internals.span(room, 0, room.bytes(), Base.BYTE.element);
    }

    /** {@return the objects in the first bytes of what {@link #incoming} gave} */
    static Object[] open(Span incoming, long bytes, int sender) {
        try {
            Parcel parcel = ((IncomingParcel) Objects.requireNonNull(incoming.memory())).parcel(sender, bytes);
            var expected = SERIALIZER.expecting(Object[].class, List.of(), true);
            return (Object[]) Objects.requireNonNull(SERIALIZER.decode(parcel, sender, expected, null));
        } catch (RuntimeException e) {
            throw Errors.of(e);
        }
    }

    /** {@return a cursor on the serialised objects} */
    static Cursor bytesOf(Object[] objects) {
        Parcel parcel = encode(objects);
        return Items.flat(parcel.memory(), 0, parcel.bytes(), Base.BYTE);
    }

    static Object[] read(Cursor bytes) {
        Span room = incoming();
        Items.flat(Objects.requireNonNull(room.memory()), 0, bytes.length(), Base.BYTE)
                .copyFrom(bytes, bytes.length());
        return open(room, bytes.length(), Job.WORLD.rank);
    }
}
