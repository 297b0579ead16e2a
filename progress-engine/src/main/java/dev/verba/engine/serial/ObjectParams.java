package dev.verba.engine.serial;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import java.util.List;

/** The limits on objects in messages. */
public final class ObjectParams implements ParamCatalog {
    static final Param<Long> SIZE_LIMIT = Param.bytes(
            "mpi_object_size_limit",
            "1024g",
            1024,
            IncomingParcel.MAX_BYTES,
            "The largest serialised object that is sent or received, its arrays included. The receiver makes them on its heap.");

    static final Param<Integer> DEPTH_LIMIT = Param.integer(
            "mpi_object_depth_limit",
            200,
            4,
            100_000,
            "How deeply a received object's references may nest. Above about 500, also raise the stack size (-Xss).");

    static final Param<ClassPatterns> CLASSES = new Param<>(
            "mpi_object_classes",
            "",
            "patterns between commas: a class, `package.*`, or `package.**` with its subpackages",
            "Classes that any received object may have, beside those that the receiver expects. A pattern after ! refuses"
                    + " its classes instead. The first pattern that matches counts.",
            ClassPatterns::parse);

    @Override
    public List<Param<?>> parameters() {
        return List.of(SIZE_LIMIT, DEPTH_LIMIT, CLASSES);
    }
}
