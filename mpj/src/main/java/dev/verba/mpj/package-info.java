/**
 * The mpiJava 1.2 API of MPJ Express, FastMPJ and mpiJava, as a layer over the package {@code mpi}. The build gives this
 * package that name, and moves the other to {@code dev.verba.api.mpi}. It has no protocol of its own: of the engine it uses
 * only datatypes, serialisation, parameters and errors.
 */
package dev.verba.mpj;
