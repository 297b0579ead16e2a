package mpi.datatype;

/** The constructor that made a datatype, by the standard's name less {@code MPI_COMBINER_}. */
public enum Combiner {
    NAMED,
    DUP,
    CONTIGUOUS,
    VECTOR,
    HVECTOR,
    INDEXED,
    HINDEXED,
    INDEXED_BLOCK,
    HINDEXED_BLOCK,
    STRUCT,
    SUBARRAY,
    DARRAY,
    F90_REAL,
    F90_COMPLEX,
    F90_INTEGER,
    RESIZED
}
