package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.datatype.Operator;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Reduction;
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
     * Makes an operation of an associative function. It serves any number of calls, and may be made before Init.
     *
     * @param commute false to have the operands combined in rank order
     */
    public Op(UserFunction function, boolean commute) {
        this.operator = null;
        this.commutative = commute;
        this.function = create(function, commute);
    }

    @MpiCall("MPI_Op_create")
    @SuppressWarnings("UnusedVariable") // Tools see every argument.
    static UserFunction create(@Nullable UserFunction function, boolean commute) {
        if (function == null) {
            throw LocalRank.current().raise(new Mistake(MPI.ERR_ARG, "The function is null. Pass a UserFunction."));
        }
        return function;
    }

    /** {@return the arithmetic of one collective reduction} The type is committed. */
    static Reduction reductionOf(@Nullable Op op, Datatype type) {
        Op given = Mistake.requireGiven(op, MPI.ERR_OP, "op");
        return given.operator != null
                ? predefined(given.operator, type)
                : new UserReduction(given.requireFunction(), given.commutative, type);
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
    public boolean isNull() {
        return operator == null && function == null;
    }

    /** {@return a predefined operation's name, such as {@code SUM}, or a few words on the program's own} */
    @Override
    public String toString() {
        return operator != null ? operator.name() : "a " + (commutative ? "" : "non-") + "commutative UserFunction";
    }

    /** Frees a user's operation. Requests that use it, persistent ones too, are not affected. */
    @Override
    @MpiCall("MPI_Op_free")
    public void free() throws MPIException {
        LocalRank rank = LocalRank.current();
        try {
            if (operator != null) {
                throw new Mistake(MPI.ERR_OP, "MPI." + operator + " is predefined: do not free it.");
            }
            requireFunction();
            function = null;
        } catch (RuntimeException e) {
            throw rank.raise(e);
        }
    }
}
