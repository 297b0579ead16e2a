package mpi;

import dev.verba.engine.collective.Collective;
import dev.verba.engine.collective.CollectiveCall;
import dev.verba.engine.collective.Operand;
import dev.verba.engine.error.Mistake;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of gathers and scatters, which mirror each other: every rank has a block, and the root has a row
 * of them. The row's arguments are looked at only on the root.
 */
enum GatherScatterCalls {
    GATHER(Collective.GATHER, Collective.GATHER_V),
    SCATTER(Collective.SCATTER, Collective.SCATTER_V);

    private final Collective equalForm;
    private final Collective raggedForm;

    GatherScatterCalls(Collective equalForm, Collective raggedForm) {
        this.equalForm = equalForm;
        this.raggedForm = raggedForm;
    }

    CollectiveCall equal(
            CommState comm,
            @Nullable Object block,
            long blockOffset,
            long blockCount,
            Datatype blockType,
            @Nullable Object row,
            long rowOffset,
            long rowCount,
            Datatype rowType,
            int root) {
        CollectiveCall call = comm.collectives().newCall(equalForm);
        if (Roots.isHere(comm, call, root)) {
            Rows.openEqual(row(call), comm.peerCount, row, rowOffset, rowCount, rowType, this == GATHER);
        }
        openBlock(call, block, blockOffset, blockCount, blockType, root);
        return prepare(comm, call, false, root);
    }

    /** The buffer is the root's row, and any other rank's block. */
    CollectiveCall equalInPlace(
            CommState comm, @Nullable Object buffer, long offset, long count, Datatype type, int root) {
        CollectiveCall call = comm.collectives().newCall(equalForm);
        boolean isRoot = Roots.isHere(comm, call, root);
        if (isRoot) {
            Rows.openEqual(row(call), comm.peerCount, buffer, offset, count, type, this == GATHER);
        } else {
            openBlock(call, buffer, offset, count, type, root);
        }
        return prepare(comm, call, isRoot, root);
    }

    CollectiveCall ragged(
            CommState comm,
            @Nullable Object block,
            long blockOffset,
            long blockCount,
            Datatype blockType,
            Row row,
            int root) {
        CollectiveCall call = comm.collectives().newCall(raggedForm);
        if (Roots.isHere(comm, call, root)) {
            row.open(row(call), comm.peerCount, this == GATHER);
        }
        openBlock(call, block, blockOffset, blockCount, blockType, root);
        return prepare(comm, call, false, root);
    }

    CollectiveCall raggedAtRoot(CommState comm, Row row, int root) {
        CollectiveCall call = comm.collectives().newCall(raggedForm);
        if (Roots.isHere(comm, call, root)) {
            row.open(row(call), comm.peerCount, this == GATHER);
        } else if (!Roots.standsBy(comm, root)) {
            throw new Mistake(
                    MPI.ERR_ARG,
                    "This form is for the root, which is rank " + root + ". Use the one with a single count here.");
        }
        return prepare(comm, call, true, root);
    }

    CollectiveCall raggedElsewhere(
            CommState comm, @Nullable Object block, long blockOffset, long count, Datatype type, int root) {
        CollectiveCall call = comm.collectives().newCall(raggedForm);
        if (Roots.isHere(comm, call, root)) {
            throw new Mistake(
                    MPI.ERR_ARG, "This rank is the root. Use a form with arrays of counts and displacements here.");
        }
        openBlock(call, block, blockOffset, count, type, root);
        return prepare(comm, call, false, root);
    }

    private Operand row(CollectiveCall call) {
        return this == GATHER ? call.output() : call.input();
    }

    /** The root's group of an intercommunicator has no blocks. */
    private void openBlock(
            CollectiveCall call, @Nullable Object buffer, long offset, long count, Datatype type, int root) {
        if (root != MPI.ROOT && root != MPI.PROC_NULL) {
            Operand block = this == GATHER ? call.input() : call.output();
            block.whole().openAt(buffer, offset, count, Datatype.planOf(type, count), this == SCATTER);
        }
    }

    private CollectiveCall prepare(CommState comm, CollectiveCall call, boolean inPlace, int root) {
        if (Roots.standsBy(comm, root)) {
            comm.collectives().standBy(call);
        } else if (this == GATHER) {
            comm.collectives().gather(call, inPlace, Roots.inEngine(root));
        } else {
            comm.collectives().scatter(call, inPlace, Roots.inEngine(root));
        }
        return call;
    }
}
