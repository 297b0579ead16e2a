package dev.verba.engine.serial;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import java.util.List;

/** The limits on objects in messages. */
public final class ObjectParams implements ParamCatalog {
    static final Param<Long> SIZE_LIMIT = Param.bytes(
            "mpi_object_size_limit",
            "256m",
            1024,
            2000L << 20,
            "The largest serialised object that is sent or received. Its bytes are held on the heap beside it.");

    static final Param<Integer> DEPTH_LIMIT = Param.integer(
            "mpi_object_depth_limit",
            200,
            4,
            100_000,
            "How deeply a received object's references may nest. Above about 500, also raise the stack size (-Xss).");

    @Override
    public List<Param<?>> parameters() {
        return List.of(SIZE_LIMIT, DEPTH_LIMIT);
    }
}
