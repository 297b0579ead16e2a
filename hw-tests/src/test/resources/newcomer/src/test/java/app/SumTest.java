package app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import mpi.Intracomm;
import mpi.MPI;
import mpi.junit.MpiTest;

class SumTest {
    @MpiTest(ranks = 4)
    void sums(Intracomm world) {
        assertEquals(6, world.allReduce(world.getRank(), MPI.SUM));
    }

    @MpiTest(ranks = 2, mca = "btl=self,tcp")
    void runs() {
        Sum.main(new String[0]);
    }
}
