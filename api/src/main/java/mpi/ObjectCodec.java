package mpi;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The program's own way to turn objects into bytes, such as JSON or Kryo: see {@link Comm#setObjectCodec}. It is not asked
 * about null, and no filter applies to it. Threads that make calls at once call it at once. What it throws fails the call
 * with {@link MPI#ERR_TYPE}.
 */
public interface ObjectCodec {
    /** {@return the value's bytes, in an array that the codec does not use again} */
    byte[] encode(Object value) throws IOException;

    /** {@return the value in the bytes, which must be of the type that the receiver has named} */
    @Nullable
    Object decode(byte[] bytes, Class<?> type) throws IOException;
}
