package mpi;

import dev.verba.api.hook.InProgram;
import java.nio.ByteBuffer;

/** A reduction that the program has made under a tool, which therefore sees the MPI calls in it. */
final class ObservedFunction extends UserFunction {
    final UserFunction function;

    private ObservedFunction(UserFunction function) {
        this.function = function;
    }

    static UserFunction of(UserFunction function) {
        return new ObservedFunction(function);
    }

    @Override
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) {
        try (var _ = new InProgram()) {
            function.call(inVec, inOutVec, count, datatype);
        }
    }

    @Override
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) {
        try (var _ = new InProgram()) {
            function.call(in, inOut, count, datatype);
        }
    }

    @Override
    Datatype operandType(Datatype type) {
        return function.operandType(type);
    }
}
