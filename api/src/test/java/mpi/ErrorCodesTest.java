package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ErrorCodesTest {
    @Test
    void addedCodesKeepTheirClassAndStringAllTheWayToAHandler() {
        Cluster.simulated(2).seeds(1).run(world -> {
            int errorClass = MPI.addErrorClass();
            int code = MPI.addErrorCode(errorClass);
            assertEquals(MPI.ERR_LASTCODE + 1, errorClass);
            assertEquals(errorClass, world.getAttr(MPI.LASTUSEDCODE));
            assertEquals(errorClass, MPI.getErrorClass(code));
            assertEquals(MPI.ERR_IO, MPI.getErrorClass(MPI.addErrorCode(MPI.ERR_IO)));
            assertEquals("", MPI.getErrorString(code));
            MPI.addErrorString(code, "the mesh is inside out");
            assertEquals("the mesh is inside out", MPI.getErrorString(code));
            assertEquals("MPI_ERR_TAG", MPI.getErrorString(MPI.ERR_TAG));

            List<MPIException> seen = new ArrayList<>();
            Intracomm own = world.dup();
            own.setErrhandler(Comm.createErrhandler((_, error) -> seen.add(error)));
            own.callErrhandler(code);
            MPIException error = seen.getFirst();
            assertEquals(List.of(code, errorClass), List.of(error.getErrorCode(), error.getErrorClass()));
            assertTrue(error.getMessage().contains("inside out"));

            Errors.expect(MPI.ERR_ARG, () -> MPI.addErrorCode(code), "is an error code");
            Errors.expect(MPI.ERR_ARG, () -> MPI.addErrorString(MPI.ERR_TAG, "mine"), "not added");
            Errors.expect(MPI.ERR_ARG, () -> MPI.getErrorClass(9999), "9999");
        });
    }
}
