package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import mpi.junit.MpiTest;

class GrequestTest {
    private static Grequest logging(List<String> log) {
        return Grequest.start(
                status -> {
                    log.add("query");
                    status.setTag(42);
                    status.setElements(MPI.INT, 3);
                },
                () -> log.add("free"),
                finished -> log.add("cancel " + finished));
    }

    @MpiTest(ranks = 1)
    void anotherThreadCompletesItAmongOrdinaryRequests(Intracomm world) throws Exception {
        List<String> log = new ArrayList<>();
        Grequest own = logging(log);
        Request[] requests = {world.iRecv(new int[1], 1, MPI.INT, 0, 0), own};
        assertFalse(own.test());
        Thread worker = Thread.ofPlatform().start(own::complete);
        Status status = Request.waitAnyStatus(requests);
        worker.join();
        assertEquals(List.of(1, 42, 3), List.of(status.getIndex(), status.getTag(), status.getCount(MPI.INT)));
        assertEquals(List.of("query", "free"), log);
        assertTrue(own.isNull());
        world.send(new int[1], 1, MPI.INT, 0, 0);
        Request.waitAll(requests);
    }

    @MpiTest(ranks = 1)
    void callbacksRunOnceAndInOrder() {
        List<String> log = new ArrayList<>();
        Grequest freedEarly = logging(log);
        freedEarly.cancel();
        freedEarly.free();
        assertEquals(List.of("cancel false"), log);
        freedEarly.complete();
        Errors.expect(MPI.ERR_REQUEST, freedEarly::complete, "already");
        Grequest waited = logging(log);
        waited.complete();
        waited.cancel();
        Request.waitAll(new Request[] {waited});
        waited.free();
        assertEquals(List.of("cancel false", "free", "cancel true", "query", "free"), log);
    }
}
