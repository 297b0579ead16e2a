package mpi;

import dev.verba.api.hook.Hook;
import dev.verba.api.hook.MpiCall;
import dev.verba.datatype.Operator;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Reduction;
import dev.verba.engine.error.Mistake;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a reduction combines two elements. A predefined one also serves derived types made of one predefined type. */
public final class Op implements Freeable {
    /** Null for a user's operation. */
    private final @Nullable Operator operator;

    private final boolean commutative;
    /** Null for a predefined operation, and once freed. */
    volatile @Nullable UserFunction function;

    Op(Operator operator) {
        this.operator = operator;
        this.commutative = operator != Operator.REPLACE && operator != Operator.NO_OP;
    }

    /**
     * Makes an operation of an associative function, by {@code MPI_Op_create}. It serves any number of calls, and may be
     * made before Init.
     *
     * @param commute false to have the operands combined in rank order
     */
    public Op(UserFunction function, boolean commute) {
        this.operator = null;
        this.commutative = commute;
        UserFunction checked = create(function, commute);
        this.function = Hook.isWanted() ? ObservedFunction.of(checked) : checked;
    }

    /**
     * {@return an operation on {@code int}s, by {@code MPI_Op_create}} The function must be associative.
     *
     * @param commute false to have the operands combined in rank order
     */
    public static Op ofInts(IntBinaryOperator function, boolean commute) throws MPIException {
        return of(function, commute, () -> LambdaFunction.onNumbers(Primitive.INT, function, new IntLambdaLoop()));
    }

    /**
     * {@return an operation on {@code long}s, by {@code MPI_Op_create}} The function must be associative.
     *
     * @param commute false to have the operands combined in rank order
     */
    public static Op ofLongs(LongBinaryOperator function, boolean commute) throws MPIException {
        return of(function, commute, () -> LambdaFunction.onNumbers(Primitive.LONG, function, new LongLambdaLoop()));
    }

    /**
     * {@return an operation on {@code float}s, by {@code MPI_Op_create}} The function must be associative.
     *
     * @param commute false to have the operands combined in rank order
     */
    public static Op ofFloats(FloatBinaryOperator function, boolean commute) throws MPIException {
        return of(function, commute, () -> LambdaFunction.onNumbers(Primitive.FLOAT, function, new FloatLambdaLoop()));
    }

    /**
     * {@return an operation on {@code double}s, by {@code MPI_Op_create}} The function must be associative.
     *
     * @param commute false to have the operands combined in rank order
     */
    public static Op ofDoubles(DoubleBinaryOperator function, boolean commute) throws MPIException {
        return of(
                function, commute, () -> LambdaFunction.onNumbers(Primitive.DOUBLE, function, new DoubleLambdaLoop()));
    }

    /**
     * {@return an operation on the records of a {@link RecordArray}, by {@code MPI_Op_create}} The function must be
     * associative.
     *
     * @param commute false to have the operands combined in rank order
     */
    public static <R extends Record> Op ofRecords(Class<R> recordClass, BinaryOperator<R> function, boolean commute)
            throws MPIException {
        return of(function, commute, () -> LambdaFunction.onRecords(recordClass, function));
    }

    private static Op of(@Nullable Object lambda, boolean commute, Supplier<UserFunction> adapter) {
        try {
            Mistake.requireGiven(lambda, MPI.ERR_ARG, "function");
            return new Op(adapter.get(), commute);
        } catch (RuntimeException e) {
            throw LocalRank.raiseAtAnyTime(e);
        }
    }

    @MpiCall("MPI_Op_create")
    @SuppressWarnings("UnusedVariable") // Tools see every argument.
    static UserFunction create(@Nullable UserFunction function, boolean commute) {
        if (function == null) {
            throw LocalRank.current().raise(new Mistake(MPI.ERR_ARG, "The function is null. Pass a UserFunction."));
        }
        return function;
    }

    /** {@return the arithmetic of one collective reduction} The type is committed, or is absent as there are no items. */
    static Reduction reductionOf(@Nullable Op op, Datatype type) {
        Op given = Mistake.requireGiven(op, MPI.ERR_OP, "op");
        boolean absent = Datatype.isAbsent(type);
        if (given.operator != null) {
            boolean locates = given.operator == Operator.MINLOC || given.operator == Operator.MAXLOC;
            return predefined(given.operator, !absent ? type : locates ? MPI.INT2 : MPI.INT);
        }
        UserFunction function = given.requireFunction();
        return function.reduction(given.commutative, absent ? MPI.BYTE : function.operandType(Datatype.shown(type)));
    }

    /** {@return what a one-sided call is to do, which no user's function can} */
    static Operator operatorOf(@Nullable Op op) {
        Operator operator = Mistake.requireGiven(op, MPI.ERR_OP, "op").operator;
        if (operator == null) {
            throw new Mistake(MPI.ERR_OP, "A one-sided call cannot run a UserFunction. Use a predefined operation.");
        }
        return operator;
    }

    private UserFunction requireFunction() {
        UserFunction current = function;
        if (current == null) {
            throw new Mistake(MPI.ERR_OP, "The operation has been freed. Free it after its last use.");
        }
        return current;
    }

    private static Reduction predefined(Operator operator, Datatype type) {
        if (operator == Operator.REPLACE || operator == Operator.NO_OP) {
            throw new Mistake(MPI.ERR_OP, "MPI." + operator + " is for one-sided calls only. Use another operation.");
        }
        Primitive element = type.element();
        if (element == null) {
            throw new Mistake(
                    MPI.ERR_OP,
                    "MPI." + operator + " cannot combine a datatype that mixes predefined types. Reduce each kind of"
                            + " field on its own, or make an Op of a UserFunction.");
        }
        Reduction reduction = operator.on(element);
        if (reduction == null) {
            throw new Mistake(
                    MPI.ERR_OP,
                    "MPI." + operator + " is not defined on MPI." + element + ". Use another operation or datatype.");
        }
        return reduction;
    }

    /** {@return whether the order of its operands makes no difference} */
    @MpiCall("MPI_Op_commutative")
    public boolean isCommutative() {
        return commutative;
    }

    /** {@return whether it has been freed} */
    @Override
    public boolean isNull() {
        return operator == null && function == null;
    }

    /** {@return a predefined operation's name, such as {@code SUM}, or a few words on the program's own} */
    @Override
    public String toString() {
        return operator != null ? operator.name() : "a " + (commutative ? "" : "non-") + "commutative UserFunction";
    }

    /** Calls {@code MPI_Op_free}, unless it is null or predefined. */
    @Override
    public void close() throws MPIException {
        if (operator == null) {
            Freeable.super.close();
        }
    }

    /** Frees a user's operation. Requests that use it, persistent ones too, are not affected. */
    @Override
    @MpiCall("MPI_Op_free")
    public void free() throws MPIException {
        LocalCalls.run(_ -> {
            if (operator != null) {
                throw new Mistake(MPI.ERR_OP, "MPI." + operator + " is predefined: do not free it.");
            }
            requireFunction();
            function = null;
        });
    }
}
