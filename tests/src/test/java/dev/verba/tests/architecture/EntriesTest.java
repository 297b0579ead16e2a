package dev.verba.tests.architecture;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class EntriesTest {
    /** They all come from one template, so no call can mishandle an error. */
    @Test
    void onlyGeneratedEntriesEnterARank() {
        List<String> callers = Library.CLASSES.get("mpi.LocalRank").getMethod("enter").getCallsOfSelf().stream()
                .map(call -> call.getOriginOwner().getSimpleName())
                .distinct()
                .toList();
        assertTrue(callers.contains("PointToPointEntries"), callers::toString);
        assertEquals(
                List.of(),
                callers.stream().filter(name -> !name.endsWith("Entries")).toList());
    }
}
