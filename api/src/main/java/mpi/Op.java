package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.datatype.Operator;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Reduction;
import org.jspecify.annotations.Nullable;

/** How a reduction combines two elements. A predefined one also serves derived types made of one predefined type. */
public final class Op implements Freeable {
    private final Operator operator;

    Op(Operator operator) {
        this.operator = operator;
    }

    /** {@return the arithmetic of a collective reduction} The type is committed. */
    static Reduction reductionOf(@Nullable Op op, Datatype type) {
        Operator operator = Mistake.requireGiven(op, MPI.ERR_OP, "op").operator;
        if (operator == Operator.REPLACE || operator == Operator.NO_OP) {
            throw new Mistake(MPI.ERR_OP, "MPI." + operator + " is for one-sided calls only. Use another operation.");
        }
        Primitive element = type.element();
        if (element == null) {
            throw new Mistake(
                    MPI.ERR_OP,
                    "MPI." + operator + " cannot combine a datatype that mixes predefined types. Reduce each kind of"
                            + " field on its own.");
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
        return operator != Operator.REPLACE && operator != Operator.NO_OP;
    }

    /** {@return whether it has been freed} */
    public boolean isNull() {
        return false;
    }

    @Override
    @MpiCall("MPI_Op_free")
    public void free() throws MPIException {
        throw LocalRank.current().raise(new Mistake(MPI.ERR_OP, "MPI." + operator + " is predefined: do not free it."));
    }
}
