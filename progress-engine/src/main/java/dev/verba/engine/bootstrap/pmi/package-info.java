/** The PMI-1 back end, for Hydra, {@code srun --mpi=pmi2} and our own {@code mpiexec}. May use {@code bootstrap}. */
@NullMarked
package dev.verba.engine.bootstrap.pmi;

import org.jspecify.annotations.NullMarked;
