import mpi.MPI;
import mpi.Span;

/**
 * Every rank's number travels once round a ring, and each rank adds up what passes.
 *
 * <pre>bin/mpiexec -n 4 examples/Ring.java</pre>
 */
final class Ring {
    void main(String[] args) {
        MPI.run(args, world -> {
            int rank = world.getRank();
            int size = world.getSize();
            int[] token = {rank};
            int sum = 0;
            for (int hop = 0; hop < size; hop++) {
                // One call for both. If every rank sent first, all could wait for ever for a receiver.
                world.sendRecvReplace(Span.of(token), (rank + 1) % size, 0, (rank + size - 1) % size, 0);
                sum += token[0];
            }
            if (token[0] != rank || sum != size * (size - 1) / 2) {
                throw new IllegalStateException("The token " + token[0] + " came back, and the sum is " + sum + ".");
            }
            if (rank == 0) {
                IO.println("The tokens went round " + size + " ranks and add up to " + sum + ".");
            }
        });
    }
}
