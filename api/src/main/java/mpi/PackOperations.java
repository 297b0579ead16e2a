package mpi;

/** A communicator's calls that pack data into bytes, and unpack it. */
public sealed interface PackOperations permits Comm {}
