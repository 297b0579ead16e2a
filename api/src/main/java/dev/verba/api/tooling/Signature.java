package dev.verba.api.tooling;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.HookedMethod;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import mpi.Request;
import mpi.tool.Tool;
import org.jspecify.annotations.Nullable;

/** What follows from one method's annotations and parameters. It is worked out once. */
final class Signature {
    private static final Set<String> JOINING = Set.of("MPI_Init", "MPI_Init_thread", "MPI_Session_init");

    final String operation;
    final List<String> names;
    final List<Class<?>> types;
    final Class<?> resultType;
    final boolean joinsJob;
    final boolean makesRequest;
    final boolean takesRequests;
    final boolean takesCallbacks;

    /** Null if the method communicates nothing. */
    final @Nullable Describer describer;

    private final Class<?> boxedResultType;

    Signature(String operation, Method method) {
        List<String> parameterNames = new ArrayList<>();
        boolean anyCallback = false;
        for (Parameter parameter : method.getParameters()) {
            parameterNames.add(parameter.getName());
            anyCallback |= Callbacks.isCallback(parameter.getType());
        }
        this.operation = operation;
        this.names = List.copyOf(parameterNames);
        this.types = List.of(method.getParameterTypes());
        this.resultType = method.getReturnType();
        this.boxedResultType = boxed(resultType);
        this.joinsJob = JOINING.contains(operation);
        Communicates meaning = method.getAnnotation(Communicates.class);
        this.makesRequest = Request.class.isAssignableFrom(resultType)
                || (meaning != null && meaning.form() != Communicates.Form.BLOCKING);
        this.takesRequests = !types.isEmpty() && Request[].class.isAssignableFrom(types.getFirst());
        this.takesCallbacks = anyCallback;
        this.describer = meaning == null ? null : new Describer(meaning, this);
    }

    static Signature of(HookedMethod method) {
        if (method.analysis() instanceof Signature known) {
            return known;
        }
        Signature signature = new Signature(method.operation(), method.method());
        method.keep(signature);
        return signature;
    }

    /** {@return the index of a parameter that {@link Communicates} names, or -1 if it names none} */
    int placeOf(String role) {
        return role.isEmpty() ? -1 : indexOf(role);
    }

    int indexOf(String name) {
        int index = names.indexOf(name);
        if (index < 0) {
            throw new IllegalArgumentException(
                    "This form of " + operation + " has no argument \"" + name + "\", but " + names + ".");
        }
        return index;
    }

    void checkArgument(int index, @Nullable Object value) {
        if (index < 0 || index >= names.size()) {
            throw new IllegalArgumentException(
                    "This form of " + operation + " has no argument " + index + ", but " + names + ", from 0.");
        }
        Class<?> type = types.get(index);
        boolean widens = type == long.class && value instanceof Integer;
        if (value == null ? type.isPrimitive() : !(widens || boxed(type).isInstance(value))) {
            throw new IllegalArgumentException("The argument " + names.get(index) + " of " + operation
                    + " has the type " + type.getSimpleName() + ", so it cannot be " + show(value) + ".");
        }
    }

    void checkResult(@Nullable Object result, Tool tool) {
        if (resultType != void.class
                && (result == null ? resultType.isPrimitive() : !boxedResultType.isInstance(result))) {
            throw new IllegalStateException("The tool " + tool.name() + " returned " + show(result) + " from "
                    + operation + ", whose result has the type " + resultType.getSimpleName()
                    + ". Return what proceed gives, or its like.");
        }
    }

    private static String show(@Nullable Object value) {
        return value == null ? "null" : "a " + value.getClass().getSimpleName();
    }

    private static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }
}
