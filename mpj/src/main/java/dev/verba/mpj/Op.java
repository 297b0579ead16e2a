package dev.verba.mpj;

import dev.verba.datatype.BaseArrays;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;
import mpi.UserFunction;
import org.jspecify.annotations.Nullable;

/** How a reduction combines two items. */
public class Op {
    static final Set<Base> TRUTHS = EnumSet.of(Base.BOOLEAN);
    static final Set<Base> BITS = EnumSet.range(Base.BYTE, Base.LONG);
    static final Set<Base> NUMBERS =
            EnumSet.of(Base.BYTE, Base.CHAR, Base.SHORT, Base.INT, Base.LONG, Base.FLOAT, Base.DOUBLE);

    /** One of these two is null. */
    private final mpi.@Nullable Op predefined;

    final @Nullable User_function function;

    private final Set<Base> bases;
    private final boolean commutes;

    Op(mpi.Op predefined, Set<Base> bases) {
        this.predefined = predefined;
        this.function = null;
        this.bases = bases;
        this.commutes = true;
    }

    /** An operation of an associative function. Unless it commutes, its operands are combined in rank order. */
    public Op(User_function function, boolean commutes) throws MPIException {
        this.predefined = null;
        this.function = Errors.given(function, "function");
        this.bases = Set.of();
        this.commutes = commutes;
    }

    /** The same, under FastMPJ's name. */
    public Op(FastMpjFunction function, boolean commutes) throws MPIException {
        this(adapt(Errors.given(function, "function")), commutes);
    }

    private static User_function adapt(FastMpjFunction function) {
        return new User_function() {
            @Override
            public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
                function.Call(in, inOffset, inOut, inOutOffset, count, type);
            }
        };
    }

    /** Does nothing: the garbage collector does the work. */
    public void free() throws MPIException {}

    /** {@return the library's operation, or null if this is a function} It refuses a datatype that it is not for. */
    mpi.@Nullable Op predefinedOn(Datatype type) {
        if (predefined != null ? !bases.contains(type.base) : function instanceof Location && !type.pairs) {
            throw Errors.of(
                    mpi.MPI.ERR_OP,
                    "MPI." + (predefined != null ? predefined : function) + " is not defined on " + type + ". Use "
                            + (predefined != null ? "one of " + bases : "a pair, such as INT2") + ", or another Op.");
        }
        return predefined;
    }

    /**
     * {@return the function as an operation on one item that is a whole vector} The library cuts a long vector up, and these
     * programs' functions expect all of it.
     */
    mpi.Op onWhole(User_function user, int count, Datatype type) {
        int origin = origin(count, type);
        UserFunction whole = new UserFunction() {
            @Override
            public void call(Object in, Object inOut, int items, mpi.Datatype vector) {
                user.Call(in, origin, inOut, origin, count, type);
            }

            @Override
            public void call(ByteBuffer in, ByteBuffer inOut, int items, mpi.Datatype vector) {
                Object result = BaseArrays.copyOf(inOut, type.base.primitive);
                call(BaseArrays.copyOf(in, type.base.primitive), result, items, vector);
                BaseArrays.copyBack(result, inOut, type.base.primitive);
            }
        };
        return new mpi.Op(whole, commutes);
    }

    /** {@return the objects of the result} The function gets arrays of the same class as {@code model}. */
    static Object[] combine(User_function user, Object[] left, Object[] right, Object model, int count, Datatype type) {
        int origin = origin(count, type);
        int length = Math.toIntExact(origin + Math.max(0, (count - 1) * type.extent) + type.end);
        Object in = Array.newInstance(model.getClass().getComponentType(), length);
        Object inOut = Array.newInstance(model.getClass().getComponentType(), length);
        Items.store(left, in, origin, count, type);
        Items.store(right, inOut, origin, count, type);
        user.Call(in, origin, inOut, origin, count, type);
        return Items.objects(inOut, origin, count, type);
    }

    /** {@return the least offset at which the items lie within an array} */
    private static int origin(int count, Datatype type) {
        return (int) Math.max(0, -(type.first + Math.min(0, (count - 1) * type.extent)));
    }
}
