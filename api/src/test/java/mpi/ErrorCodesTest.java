package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import mpi.junit.MpiTest;

class ErrorCodesTest {
    @MpiTest(ranks = 2)
    void addedCodesKeepTheirClassAndStringAllTheWayToAHandler(Intracomm world) {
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
    }

    @MpiTest(ranks = 1)
    void stringsCodesAndClassesAreRemovedInThatOrder(Intracomm world) {
        int errorClass = MPI.addErrorClass();
        int code = MPI.addErrorCode(errorClass);
        MPI.addErrorString(code, "no convergence");
        Errors.expect(MPI.ERR_ARG, () -> MPI.removeErrorClass(errorClass), "still has codes");
        Errors.expect(MPI.ERR_ARG, () -> MPI.removeErrorCode(code), "still has a string");
        Errors.expect(MPI.ERR_ARG, () -> MPI.removeErrorCode(errorClass), "is an error class");
        Errors.expect(MPI.ERR_ARG, () -> MPI.removeErrorClass(MPI.ERR_IO), "not added");
        MPI.removeErrorString(code);
        assertEquals("", MPI.getErrorString(code));
        Errors.expect(MPI.ERR_ARG, () -> MPI.removeErrorString(code), "has no string");
        MPI.removeErrorCode(code);
        Errors.expect(MPI.ERR_ARG, () -> MPI.getErrorClass(code), "no error code");
        MPI.removeErrorClass(errorClass);
        assertEquals(MPI.ERR_LASTCODE, world.getAttr(MPI.LASTUSEDCODE));
    }
}
