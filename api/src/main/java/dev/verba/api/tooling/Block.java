package dev.verba.api.tooling;

import java.util.Objects;
import mpi.Datatype;
import mpi.tool.Transfer;
import org.jspecify.annotations.Nullable;

/** A transfer of one block. */
record Block(
        @Nullable Object buffer,
        long offsetBytes,
        long count,
        Datatype type,
        long bytes,
        int peer,
        int worldPeer,
        int tag)
        implements Transfer {
    @Override
    public int blocks() {
        return 1;
    }

    @Override
    public long count(int block) {
        Objects.checkIndex(block, 1);
        return count;
    }

    @Override
    public Datatype type(int block) {
        Objects.checkIndex(block, 1);
        return type;
    }
}
