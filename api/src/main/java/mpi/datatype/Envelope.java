package mpi.datatype;

/**
 * Which constructor made a datatype, and how many arguments of each kind it had, counted as C's {@code
 * MPI_Type_get_envelope} counts them for the constructors that take {@code int}s.
 */
public record Envelope(Combiner combiner, long integers, long addresses, long datatypes) {}
