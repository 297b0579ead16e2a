package dev.verba.engine.bootstrap;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessMappingTest {
    private static int[] hostRanks(String mapping, int rank, int size) {
        return new HostMap(ProcessMapping.hostOfRank(mapping, size)).ranksBeside(rank);
    }

    @Test
    void withNoMappingEveryRankIsAlone() {
        assertArrayEquals(new int[] {0, 1, 2}, ProcessMapping.hostOfRank(null, 3));
    }

    @Test
    void readsTheFormsOfSlurmAndHydra() {
        assertArrayEquals(new int[] {0, 1, 2}, hostRanks("(vector,(0,1,1))", 1, 3));
        assertArrayEquals(new int[] {1, 3}, hostRanks("(vector,(0,2,1))", 3, 5));
        assertArrayEquals(new int[] {4, 5, 6, 7}, hostRanks("(vector,(0,2,4),(2,1,1))", 5, 9));
        assertArrayEquals(new int[] {1}, hostRanks("", 1, 3));
        assertArrayEquals(new int[] {8}, hostRanks("(vector,(0,2,4),(2,1,1))", 8, 9));
    }

    @Test
    void theUsualPlacementsTakeOneBlockHoweverLarge() {
        assertEquals(
                "(vector,(0,80,128))",
                ProcessMapping.describe(
                        IntStream.range(0, 10_240).map(rank -> rank / 128).toArray()));
        assertEquals(
                "(vector,(0,80,1))",
                ProcessMapping.describe(
                        IntStream.range(0, 10_239).map(rank -> rank % 80).toArray()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"(vector)", "(vector,)", "(vector,(0,1))", "(vector,(0,0,1))", "(vector,(0,1,x))"})
    void refusesNonsense(String mapping) {
        assertThrows(BootstrapException.class, () -> hostRanks(mapping, 0, 2));
    }

    @Property(seed = "1", tries = 200)
    void anyPlacementSurvivesTheRoundTrip(@ForAll @Size(min = 1, max = 20) List<@IntRange(max = 3) Integer> hosts) {
        int[] hostOfRank = hosts.stream().mapToInt(Integer::intValue).toArray();
        String mapping = ProcessMapping.describe(hostOfRank);
        for (int rank = 0; rank < hostOfRank.length; rank++) {
            int host = hostOfRank[rank];
            assertArrayEquals(
                    IntStream.range(0, hostOfRank.length)
                            .filter(other -> hostOfRank[other] == host)
                            .toArray(),
                    hostRanks(mapping, rank, hostOfRank.length));
        }
    }
}
