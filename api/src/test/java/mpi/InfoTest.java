package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

class InfoTest {
    private static List<String> pairs(Info info) {
        return IntStream.range(0, info.size())
                .mapToObj(info::getKey)
                .map(key -> key + "=" + info.get(key))
                .toList();
    }

    @Test
    void keepsEveryPairAsGivenAndInOrderWithNoInit() {
        Info info = new Info();
        String path = "/größe".repeat(1000);
        for (String key : List.of("z", "gone", " Z ", "", "empty")) {
            info.set(key, " v ");
        }
        info.set("z", path);
        info.set("empty", "");
        info.delete("gone");
        Info copy = info.clone();
        info.set("later", "1");
        assertEquals(List.of("z=" + path, " Z = v ", "= v ", "empty="), pairs(copy));
        assertNull(copy.get("Z"));
    }

    @Test
    void mistakesHaveTheirClassesAndChangeNothing() {
        Info info = new Info();
        Errors.expect(MPI.ERR_INFO_NOKEY, () -> info.delete("k"), "in delete", "\"k\"");
        Errors.expect(MPI.ERR_INFO_KEY, () -> info.getKey(0));
        Errors.expect(MPI.ERR_INFO_KEY, () -> info.set("k".repeat(4097), ""), "4097");
        Errors.expect(MPI.ERR_INFO_VALUE, () -> info.set("k", null));
        assertEquals(0, info.size());
        info.free();
        assertTrue(info.isNull());
        Errors.expect(MPI.ERR_INFO, info::size);
        Errors.expect(MPI.ERR_INFO, () -> MPI.INFO_NULL.set("k", "v"));
        Errors.expect(MPI.ERR_INFO, MPI.INFO_ENV::free);
    }

    @MpiTest(ranks = 2)
    void aCommunicatorReportsTheHintsInEffect(Intracomm world) {
        List<String> defaults = pairs(world.getInfo());
        assertEquals(6, defaults.size());
        assertTrue(defaults.stream()
                .allMatch(pair -> pair.matches("mpi_assert_\\w+=false|mpi_memory_alloc_kinds=mpi,system")));
        Info given = new Info();
        given.set("unknown", "true");
        given.set("mpi_assert_no_any_tag", " TRUE\r");
        given.set("mpi_assert_exact_length", "perhaps");
        Intracomm hinted = world.iDupWithInfo(given);
        given.free();
        hinted.getRequest().waitFor();
        Info more = new Info();
        more.set("mpi_assert_memory_alloc_kinds", "system");
        hinted.setInfo(more);
        assertEquals(
                List.of("mpi_assert_no_any_tag=true", "mpi_assert_memory_alloc_kinds=system"),
                pairs(hinted.getInfo()).stream()
                        .filter(pair -> !defaults.contains(pair))
                        .toList());
        assertEquals(defaults, pairs(hinted.dup().getInfo()));
        assertEquals(defaults, pairs(hinted.dupWithInfo(MPI.INFO_NULL).getInfo()));
        assertEquals("system", world.dupWithInfo(more).getInfo().get("mpi_assert_memory_alloc_kinds"));
    }

    @MpiTest(ranks = 3)
    void theEnvironmentDescribesTheJob() {
        MPI.INFO_ENV.close();
        assertEquals("3", MPI.INFO_ENV.get("maxprocs"));
        assertEquals("MPI_THREAD_MULTIPLE", MPI.INFO_ENV.get("thread_level"));
        assertEquals(MPI.getProcessorName(), MPI.INFO_ENV.get("host"));
        assertEquals(pairs(MPI.INFO_ENV), pairs(Info.createEnv()));
    }

    @Test
    void theHardwareLevelThatIsReportedCanBeSplitBy() {
        Cluster.simulated(4).seeds(1).onHosts(rank -> rank / 2).run(world -> {
            Info guide = new Info();
            guide.set("mpi_hw_resource_type", MPI.getHwResourceInfo().getKey(0));
            assertEquals(2, world.splitType(Comm.TYPE_HW_GUIDED, 0, guide).getSize());
        });
    }
}
