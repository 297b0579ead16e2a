/**
 * The profiling interface, Java's form of PMPI: a {@link mpi.tool.Tool} sees the MPI calls of a program that was
 * compiled without it. Parameters and counters are in {@code mpi.ToolInfo}.
 *
 * <p>Tools implement {@code Tool} alone. The library implements the other interfaces, and may add methods to them. This
 * package may use only {@code mpi}.
 */
@NullMarked
package mpi.tool;

import org.jspecify.annotations.NullMarked;
