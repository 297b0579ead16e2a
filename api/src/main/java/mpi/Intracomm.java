package mpi;

/** A communicator whose messages stay within one group. */
public class Intracomm extends Comm {
    Intracomm(Predefined predefined) {
        super(predefined);
    }
}
