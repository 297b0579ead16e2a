package dev.verba.api.hook;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One MPI call of the program, on its way through the tools. */
public final class Call {
    private final List<Tool> remainingTools;
    private final MethodHandle method;
    private final String operation;
    private final @Nullable Object target;
    private final @Nullable Object[] arguments;

    Call(
            List<Tool> tools,
            MethodHandle method,
            String operation,
            @Nullable Object target,
            @Nullable Object[] arguments) {
        this.remainingTools = tools;
        this.method = method;
        this.operation = operation;
        this.target = target;
        this.arguments = arguments;
    }

    /** {@return the operation's name in the standard, such as {@code MPI_Send}} */
    public String operation() {
        return operation;
    }

    /** {@return the object on which the method was called, or null if it is static} */
    public @Nullable Object target() {
        return target;
    }

    public List<@Nullable Object> arguments() {
        List<@Nullable Object> copy = new ArrayList<>();
        for (Object argument : arguments) {
            copy.add(argument);
        }
        return copy;
    }

    /** Passes the call to the next tool or, after the last, to the library. {@return its result, null for void} */
    public @Nullable Object proceed() {
        if (!remainingTools.isEmpty()) {
            List<Tool> later = remainingTools.subList(1, remainingTools.size());
            return remainingTools.getFirst().intercept(new Call(later, method, operation, target, arguments));
        }
        List<@Nullable Object> all = arguments();
        if (target != null) {
            all.addFirst(target);
        }
        try {
            return method.asFixedArity().invokeWithArguments(all);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }
}
