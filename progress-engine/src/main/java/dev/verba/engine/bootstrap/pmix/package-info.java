/** The PMIx back end, for Open MPI's {@code mpirun} and {@code srun --mpi=pmix}. May use {@code bootstrap} and {@code pmi}. */
@NullMarked
package dev.verba.engine.bootstrap.pmix;

import org.jspecify.annotations.NullMarked;
