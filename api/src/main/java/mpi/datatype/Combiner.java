package mpi.datatype;

/** The constructor that made a datatype, by the standard's name less {@code MPI_COMBINER_}. */
public enum Combiner {
    /** A predefined type. */
    NAMED,
    /** Made by {@code MPI_Type_dup}. */
    DUP,
    /** Made by {@code MPI_Type_contiguous}. */
    CONTIGUOUS,
    /** Made by {@code MPI_Type_vector}. */
    VECTOR,
    /** Made by {@code MPI_Type_create_hvector}. */
    HVECTOR,
    /** Made by {@code MPI_Type_indexed}. */
    INDEXED,
    /** Made by {@code MPI_Type_create_hindexed}. */
    HINDEXED,
    /** Made by {@code MPI_Type_create_indexed_block}. */
    INDEXED_BLOCK,
    /** Made by {@code MPI_Type_create_hindexed_block}. */
    HINDEXED_BLOCK,
    /** Made by {@code MPI_Type_create_struct}. */
    STRUCT,
    /** Made by {@code MPI_Type_create_subarray}. */
    SUBARRAY,
    /** Made by {@code MPI_Type_create_darray}. */
    DARRAY,
    /** Made by {@code MPI_Type_create_f90_real}. */
    F90_REAL,
    /** Made by {@code MPI_Type_create_f90_complex}. */
    F90_COMPLEX,
    /** Made by {@code MPI_Type_create_f90_integer}. */
    F90_INTEGER,
    /** Made by {@code MPI_Type_create_resized}. */
    RESIZED
}
