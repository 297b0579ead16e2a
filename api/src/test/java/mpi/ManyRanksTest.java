package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ManyRanksTest {
    private static final int RANKS = 1024;

    @Test
    void aThousandSimulatedRanksOnManyHostsAgree() {
        Cluster.simulated(RANKS)
                .seeds(1)
                .forLongMessages()
                .onHosts(rank -> rank / 16)
                .run(world -> {
                    int rank = world.getRank();
                    int[] token = {rank};
                    world.sendRecvReplace(token, 1, MPI.INT, (rank + 1) % RANKS, 0, MPI.ANY_SOURCE, 0);
                    assertEquals((rank + RANKS - 1) % RANKS, token[0]);
                    assertEquals(RANKS * (RANKS - 1) / 2, world.allReduce(rank, MPI.SUM));
                    world.bcast(token, 1, MPI.INT, 700);
                    assertEquals(699, token[0]);
                    int[] all = new int[RANKS];
                    world.allGather(new int[] {~rank}, 1, MPI.INT, all, 1, MPI.INT);
                    assertArrayEquals(Ints.array(RANKS, other -> ~other), all);
                    try (Intracomm column = world.split(rank % 32, rank)) {
                        int[] swapped = new int[32];
                        column.allToAll(Ints.array(32, to -> rank * 32 + to), 1, MPI.INT, swapped, 1, MPI.INT);
                        assertArrayEquals(Ints.array(32, from -> (from * 32 + rank % 32) * 32 + rank / 32), swapped);
                    }
                    world.barrier();
                });
    }
}
