package mpi;

import dev.verba.datatype.BaseArrays;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Reduction;
import dev.verba.datatype.UserReduction;
import java.nio.ByteBuffer;

/**
 * The arithmetic of a user's {@link Op}. Override either method. Each sets {@code inOut[i] = in[i] op inOut[i]} for
 * {@code count} items, where {@code in} comes from the lower ranks. A long vector comes in several calls.
 *
 * <p>Items lie one extent apart, from index 0 on. If the datatype reaches below its origin, everything is shifted so that
 * the lowest byte of data is at index 0. The function may ask about datatypes and ranks, but must not communicate.
 */
public abstract class UserFunction {
    /** For subclasses. */
    public UserFunction() {}

    /** Combines two arrays of the datatype's base type, which for a struct or a pair is {@code byte}. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new UnsupportedOperationException(
                getClass().getName() + " must override call(Object, Object, int, Datatype)"
                        + " or, unless it combines booleans, call(ByteBuffer, ByteBuffer, int, Datatype).");
    }

    /** Combines two buffers in native byte order. Unless overridden, it copies them into arrays for the other method. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        callOnArrays(in, inOut, count, datatype);
    }

    /** {@return the type of the items that the function is given, in a reduction of that type} */
    Datatype operandType(Datatype type) {
        return type;
    }

    /** {@return this as the engine calls it, on items of that type} */
    UserReduction.Function on(Datatype datatype) {
        return datatype.baseElement() == Primitive.BOOLEAN
                ? (in, inOut, count) -> callOnArrays((ByteBuffer) in, (ByteBuffer) inOut, count, datatype)
                : (in, inOut, count) -> call((ByteBuffer) in, (ByteBuffer) inOut, count, datatype);
    }

    final Reduction reduction(boolean commutative, Datatype datatype) {
        Plan plan = Datatype.planOf(datatype);
        return new UserReduction(
                on(datatype),
                commutative,
                plan,
                Datatype.typeOf(datatype),
                datatype.baseElement().valueBytes());
    }

    final void callOnArrays(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) {
        Primitive base = datatype.baseElement();
        Object result = BaseArrays.copyOf(inOut, base);
        call(BaseArrays.copyOf(in, base), result, count, datatype);
        BaseArrays.copyBack(result, inOut, base);
    }
}
