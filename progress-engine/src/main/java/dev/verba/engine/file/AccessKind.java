package dev.verba.engine.file;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Type;
import dev.verba.engine.comm.Channel;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.file.JointOperation.Call;
import java.util.Arrays;

/** A kind of read or write: which way, from where, and whether all ranks take part. */
public record AccessKind(boolean writing, Place place, boolean collective) {
    public enum Place {
        OFFSET,
        OWN_POINTER,
        SHARED_POINTER
    }

    /**
     * Checks the access and moves the rank's own pointer past it. {@return it, ready to start}
     *
     * @param offset in etypes, if the place is one
     * @param buffer open on items of the type
     */
    public FileOperation prepare(ParallelFile file, long offset, Cursor buffer, Type type) {
        file.requireAllowed(writing);
        ViewLayout view = file.view();
        UserData data = new UserData(buffer, type, view.representation, writing);
        if (writing && view.isEmpty() && data.length() > 0) {
            throw new Mistake(
                    ErrorClass.TYPE,
                    "The view's filetype has no data, so there is no place to write to. Write nothing.");
        }
        if (data.length() % view.etypeBytes != 0) {
            throw new Mistake(
                    ErrorClass.IO,
                    "The access has " + data.length() + " bytes, which is no multiple of the " + view.etypeBytes
                            + " in the view's etype. Move whole etypes, or set a view with a smaller one.");
        }
        FileOperation operation;
        if (place == Place.SHARED_POINTER) {
            // Refuses now what could overflow the pointer.
            long bytes = view.stretch(0, data.length()).bytes();
            operation = collective
                    ? new JointOperation(file, call(), 0, null, joint -> inRankOrder(joint, data, view, bytes))
                    : new SoloOperation(
                            file,
                            solo -> file.sharedPointer()
                                    .add(solo, bytes, position -> moveAt(solo, data, view, position, () -> {})));
        } else {
            Stretch stretch =
                    view.stretch(place == Place.OFFSET ? view.advance(0, offset) : file.position, data.length());
            if (place == Place.OWN_POINTER) {
                file.position = stretch.end();
            }
            operation = collective
                    ? together(file, data, stretch)
                    : new SoloOperation(file, solo -> solo.moveAlone(data, stretch, writing, () -> {}));
        }
        operation.data = data;
        return operation;
    }

    private JointOperation together(ParallelFile file, UserData data, Stretch stretch) {
        JointOperation operation = new JointOperation(
                file, call(), 0, null, joint -> new CollectiveAccess(joint, data, stretch, writing).run());
        // The rank at fault has not moved its pointer, so a second try would put the others' data out of line with its.
        operation.ifRefused = () -> {
            if (place == Place.OWN_POINTER && file.position == stretch.end()) {
                file.position = stretch.start();
            }
        };
        return operation;
    }

    private Call call() {
        if (place == Place.SHARED_POINTER) {
            return writing ? Call.WRITE_ORDERED : Call.READ_ORDERED;
        }
        return writing ? Call.WRITE_ALL : Call.READ_ALL;
    }

    private void inRankOrder(JointOperation operation, UserData data, ViewLayout view, long bytes) {
        Channel channel = operation.channel;
        long[] lengths = new long[channel.size()];
        lengths[channel.rank()] = bytes;
        operation.after(
                channel.allGather(lengths),
                () -> operation.file.moveSharedPointer(
                        operation,
                        Arrays.stream(lengths).sum(),
                        start -> moveAt(
                                operation,
                                data,
                                view,
                                start
                                        + Arrays.stream(lengths, 0, channel.rank())
                                                .sum(),
                                operation::conclude)));
    }

    private void moveAt(FileOperation operation, UserData data, ViewLayout view, long position, Runnable next) {
        Stretch[] stretch = {new Stretch(view, 0, 0)};
        operation.attempt(() -> stretch[0] = view.stretch(position, data.length()));
        operation.moveAlone(data, stretch[0], writing, next);
    }
}
