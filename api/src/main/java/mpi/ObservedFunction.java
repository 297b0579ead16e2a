package mpi;

import dev.verba.api.hook.InProgram;
import dev.verba.datatype.UserReduction;
import org.jspecify.annotations.Nullable;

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
    UserReduction.Function on(Datatype datatype) {
        UserReduction.Function inner = function.on(datatype);
        return new UserReduction.Function() {
            @Override
            public void combine(Object left, Object right, int count) {
                try (var _ = new InProgram()) {
                    inner.combine(left, right, count);
                }
            }

            @Override
            public Object buffer(@Nullable Object last, int bytes) {
                return inner.buffer(last, bytes);
            }
        };
    }

    @Override
    Datatype operandType(Datatype type) {
        return function.operandType(type);
    }
}
