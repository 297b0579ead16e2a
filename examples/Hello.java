import mpi.MPI;

/**
 * Every rank says who it is, and they count themselves.
 *
 * <pre>bin/mpiexec -n 4 examples/Hello.java</pre>
 */
final class Hello {
    void main(String[] args) {
        MPI.run(args, world -> {
            IO.println(
                    "Hello from rank " + world.getRank() + " of " + world.getSize() + " on " + MPI.getProcessorName());
            int present = world.allReduce(1, MPI.SUM);
            if (present != world.getSize()) {
                throw new IllegalStateException("Only " + present + " ranks answered.");
            }
        });
    }
}
