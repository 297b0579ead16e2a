package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** The simulation itself: the other tests mean little unless it repeats, varies and can fail. */
class SimulationTest {
    @Test
    void aSeedAlwaysGivesTheSameRunAndSeedsDiffer() {
        List<List<Integer>> orders = arrivalOrders();
        assertEquals(orders, arrivalOrders());
        assertTrue(new HashSet<>(orders).size() > 1);
    }

    private static List<List<Integer>> arrivalOrders() {
        List<List<Integer>> orders = new ArrayList<>();
        Cluster.simulated(8).seeds(5).run(world -> {
            if (world.getRank() > 0) {
                world.send(new int[1], 1, MPI.INT, 0, 0);
                return;
            }
            List<Integer> order = new ArrayList<>();
            while (order.size() < 7) {
                order.add(world.recv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 0).getSource());
            }
            orders.add(order);
        });
        return orders;
    }

    @Test
    void aDeadlockIsReportedWithItsSeed() {
        AssertionError failure = assertThrows(
                AssertionError.class,
                () -> Cluster.simulated(2).run(world -> world.recv(new int[1], 1, MPI.INT, 1 - world.getRank(), 0)));
        assertTrue(failure.getMessage().contains("deadlocked with seed"), failure.getMessage());
    }

    @Test
    void theSeedsReachEveryProtocol() {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        List<String> counters = List.of("eager_sends", "pipelined_sends", "direct_sends", "unexpected_messages");
        Cluster.simulated(2).seeds(20).run(world -> {
            for (int count = 1; count < 10_000; count *= 4) {
                world.allToAll(
                        MPI.newIntBuffer(2 * count), count, MPI.INT, MPI.newIntBuffer(2 * count), count, MPI.INT);
                world.bcast(new int[count], count, MPI.INT, 0);
            }
            counters.stream().filter(name -> Cluster.counter(name) > 0).forEach(seen::add);
        });
        assertEquals(Set.copyOf(counters), seen);
    }

    @Test
    void sixtyFourRanksShareOneJvm() {
        Cluster.simulated(64).seeds(1).run(world -> {
            int[] sum = {world.getRank()};
            world.allReduce(sum, 1, MPI.INT, MPI.SUM);
            assertEquals(63 * 32, sum[0]);
        });
    }
}
