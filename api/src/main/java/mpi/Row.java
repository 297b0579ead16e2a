package mpi;

import dev.verba.engine.collective.Operand;

/** A collective's argument that has a block of its own place and length for each rank or neighbour. Unchecked so far. */
interface Row {
    /** Checks the blocks, and opens them in the operand. */
    void open(Operand operand, int blocks, boolean writing);
}
