package mpi;

import dev.verba.api.hook.MadeOfCalls;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reductions of objects, under the rules of {@link ObjectOperations}. The merging function must be associative, and need not
 * commute: its first argument comes from lower ranks than its second. It is given copies, so it may change either and return
 * it. If it throws, so does the call on that rank, and the ranks that needed its result get {@link MPI#ERR_OP}.
 */
@MadeOfCalls
public sealed interface ObjectReductionOperations permits Intracomm {
    /** {@return on the root all ranks' objects merged in rank order, and elsewhere null} */
    default <T> @Nullable T reduceObject(
            T value, Class<? super T> type, BinaryOperator<T> merge, int root, Class<?>... others) throws MPIException {
        return ObjectReduction.reduce((Comm) this, value, type, merge, root, others);
    }

    /** {@return all ranks' objects merged in rank order} Every rank gets a copy of the same result. */
    default <T> T allReduceObject(T value, Class<? super T> type, BinaryOperator<T> merge, Class<?>... others)
            throws MPIException {
        return ObjectReduction.allReduce((Comm) this, value, type, merge, others);
    }
}
