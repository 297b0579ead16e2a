package mpi;

import java.nio.ByteBuffer;

/** One direction of a data representation, for {@link File#registerDatarep}. */
@FunctionalInterface
public interface DatarepConversion {
    /**
     * Fills {@code to} from {@code from}. Each holds exactly {@code count} values of the predefined type, side by side.
     * The one for memory is in native order, and the one for the file starts out big-endian. It may run on any of the
     * rank's threads, and may not communicate.
     *
     * @throws Exception to fail the access with {@link MPI#ERR_CONVERSION}
     */
    void convert(Datatype type, int count, ByteBuffer from, ByteBuffer to) throws Exception;
}
