package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class SplitTypeTest {
    private static final String HARDWARE = "mpi_hw_resource_type";

    private static Intracomm split(Intracomm comm, int type, String key, String value) {
        Info hint = new Info();
        hint.set(key, value);
        return comm.splitType(type, -comm.getRank(), hint);
    }

    @Test
    void byProcessSet() {
        Cluster.simulated(4).onHosts(rank -> rank % 2).run(world -> {
            int type = Comm.TYPE_RESOURCE_GUIDED;
            try (Session session = Session.init(MPI.INFO_NULL, MPI.ERRORS_RETURN)) {
                Group all = Group.fromSessionPset(session, "mpi://WORLD");
                Intracomm comm = Comm.createFromGroup(all, "all", MPI.INFO_NULL, MPI.ERRORS_RETURN);
                assertEquals(
                        3 - world.getRank(),
                        split(comm, type, "mpi_pset_name", "mpi://WORLD").getRank());
                assertEquals(1, split(comm, type, "mpi_pset_name", "mpi://SELF").getSize());
                assertTrue(split(comm, type, "mpi_pset_name", "app://ocean").isNull());
                assertTrue(split(comm, Comm.TYPE_HW_GUIDED, "mpi_pset_name", "mpi://WORLD")
                        .isNull());
                Intracomm most =
                        split(comm, world.getRank() == 0 ? MPI.UNDEFINED : type, "mpi_pset_name", "mpi://WORLD");
                assertEquals(
                        world.getRank() == 0 ? 0 : 6, most.isNull() ? 0 : most.allReduce(world.getRank(), MPI.SUM));
                Info both = new Info();
                both.set("mpi_pset_name", "mpi://WORLD");
                both.set(HARDWARE, "mpi_shared_memory");
                Errors.expect(MPI.ERR_INFO, () -> comm.splitType(type, 0, both), "Give one");
            }
        });
    }

    /** The ranks of a simulated host are in one process, so they have the same processors. */
    @Test
    void byEachLevelOfHardwareThatTheLibraryNames() {
        Cluster.simulated(4).seeds(1).onHosts(rank -> rank % 2).run(world -> {
            Info levels = MPI.getHwResourceInfo();
            assertEquals("true", levels.get("hwloc://Machine"));
            for (int i = 0; i < levels.size(); i++) {
                Intracomm part = split(world, Comm.TYPE_HW_GUIDED, HARDWARE, levels.getKey(i));
                assertEquals(levels.get(levels.getKey(i)).equals("false"), part.isNull(), levels.getKey(i));
                assertTrue(part.isNull() || part.getRank() == 1 - world.getRank() / 2);
            }
            assertEquals(
                    2,
                    split(world, Comm.TYPE_RESOURCE_GUIDED, HARDWARE, "machine").getSize());
            assertTrue(split(world, Comm.TYPE_HW_GUIDED, HARDWARE, "Rack").isNull());
            Info found = new Info();
            Intracomm host = world.splitType(Comm.TYPE_HW_UNGUIDED, 0, found);
            assertEquals("hwloc://Machine", found.get(HARDWARE));
            Info nothing = new Info();
            assertTrue(host.splitType(Comm.TYPE_HW_UNGUIDED, 0, nothing).isNull());
            assertNull(nothing.get(HARDWARE));
        });
    }
}
