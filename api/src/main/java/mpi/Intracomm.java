package mpi;

/** A communicator whose messages stay within one group. */
public non-sealed class Intracomm extends Comm implements ScanOperations {
    Intracomm(Predefined predefined) {
        super(predefined);
    }
}
