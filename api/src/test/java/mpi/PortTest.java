package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.UUID;
import java.util.concurrent.FutureTask;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class PortTest {
    private final String service = "port test/" + UUID.randomUUID();

    private static int classOf(Executable call) {
        return assertThrows(MPIException.class, call).getErrorClass();
    }

    @Test
    void partsOfOneJobMeetAtAPortThatDropsStrangers() {
        ThreadRanks.of(4).run(world -> {
            boolean serves = world.getRank() < 2;
            Intracomm part = world.split(serves ? 0 : 1, 0);
            if (world.getRank() == 1) {
                Intracomm.publishName(service, Intracomm.openPort());
            }
            world.barrier();
            String port = Intracomm.lookupName(service);
            assertTrue(port.length() < MPI.MAX_PORT_NAME);
            String wrongSecret = port.replaceFirst(":\\p{XDigit}+:", ":" + "0".repeat(32) + ":");
            assertEquals(MPI.ERR_PORT, classOf(() -> part.connect(wrongSecret, 0)));
            for (int round = 0; round < 2; round++) {
                Intercomm both = serves ? part.accept(port, 1) : part.connect(port + "\r\n", 0);
                int[] remote = new int[2];
                both.allGather(new int[] {world.getRank()}, 1, MPI.INT, remote, 1, MPI.INT);
                assertArrayEquals(serves ? new int[] {2, 3} : new int[] {0, 1}, remote);
                both.disconnect();
            }
            if (world.getRank() == 1) {
                Intracomm.closePort(port);
            } else if (!serves) {
                // Whether the port closes before or after they have joined its queue.
                assertEquals(MPI.ERR_PORT, classOf(() -> part.connect(port, 0)));
            }
        });
        ThreadRanks.of(1).run(_ -> assertEquals(MPI.ERR_NAME, classOf(() -> Intracomm.lookupName(service))));
    }

    @MpiTest(ranks = 2)
    void aBadPortFailsOnEveryRank(Intracomm world) {
        String closed = Intracomm.openPort();
        Intracomm.closePort(closed);
        for (String name : new String[] {closed, closed.substring(0, closed.length() - 3), "", "no port", null}) {
            assertEquals(MPI.ERR_PORT, classOf(() -> world.connect(name, 1)));
            assertEquals(MPI.ERR_PORT, classOf(() -> world.accept(name, 0)));
            assertEquals(MPI.ERR_PORT, classOf(() -> Intracomm.closePort(name)));
        }
        assertEquals(MPI.ERR_ROOT, classOf(() -> world.accept(closed, 2)));
    }

    @MpiTest(ranks = 1)
    void closingAPortEndsAnotherThreadsAccept(Intracomm world) throws Exception {
        String port = Intracomm.openPort();
        FutureTask<Integer> accepting = new FutureTask<>(() -> classOf(() -> world.accept(port, 0)));
        Thread.ofPlatform().start(accepting);
        Intracomm.closePort(port);
        assertEquals(MPI.ERR_PORT, accepting.get());
    }

    @MpiTest(ranks = 1)
    void aNameStandsForOnePort() {
        Intracomm.publishName(service, "one\nport");
        assertEquals(MPI.ERR_SERVICE, classOf(() -> Intracomm.publishName(service, "another")));
        assertEquals(MPI.ERR_SERVICE, classOf(() -> Intracomm.unpublishName(service, "another")));
        assertEquals("one\nport", Intracomm.lookupName(service));
        Intracomm.unpublishName(service, "one\nport");
        assertEquals(MPI.ERR_NAME, classOf(() -> Intracomm.lookupName(service)));
    }

    @MpiTest(ranks = 2)
    void spawningNeedsALauncher(Intracomm world) {
        int[] codes = new int[2];
        MPIException error =
                assertThrows(MPIException.class, () -> world.spawn("java", null, 2, MPI.INFO_NULL, 1, codes));
        assertEquals(MPI.ERR_SPAWN, error.getErrorClass());
        assertTrue(error.getMessage().contains("has no launcher"), error::getMessage);
        assertArrayEquals(new int[] {MPI.ERR_SPAWN, MPI.ERR_SPAWN}, codes);
        assertEquals(MPI.ERR_ARG, classOf(() -> world.spawn("java", null, -1, MPI.INFO_NULL, 0, null)));
    }
}
