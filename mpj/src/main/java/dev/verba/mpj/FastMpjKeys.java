package dev.verba.mpj;

/** Fields that {@link MPI} hides with ints of the same names. Class files built for FastMPJ find them here by their type. */
interface FastMpjKeys {
    Keyval TAG_UB = new Keyval(mpi.MPI.TAG_UB);
    Keyval HOST = new Keyval(mpi.MPI.HOST);
    Keyval IO = new Keyval(mpi.MPI.IO);
}
