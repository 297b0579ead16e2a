package mpi;

/** The reductions in which each rank gets the combination of the ranks up to it. */
public sealed interface ScanOperations permits Intracomm {}
