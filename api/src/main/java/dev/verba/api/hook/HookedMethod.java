package dev.verba.api.hook;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.UndeclaredThrowableException;
import org.jspecify.annotations.Nullable;

/** One {@link MpiCall} method. It is a dynamic constant of that method, made when a tool first sees a call of it. */
public final class HookedMethod {
    private final String operation;
    private final Method method;
    private final MethodHandle invoker;

    /** What the tools' side has worked out about it. Immutable, so a race only repeats that work. */
    private @Nullable Object analysis;

    private HookedMethod(String operation, Method method, MethodHandle invoker) {
        this.operation = operation;
        this.method = method;
        this.invoker = invoker;
    }

    /** The constant's bootstrap method. */
    public static HookedMethod of(MethodHandles.Lookup caller, String operation, Class<?> type, MethodHandle handle) {
        Method method = caller.revealDirect(handle).reflectAs(Method.class, caller);
        MethodHandle spread = handle.asFixedArity().asSpreader(Object[].class, method.getParameterCount());
        if (Modifier.isStatic(method.getModifiers())) {
            spread = MethodHandles.dropArguments(spread, 0, Object.class);
        }
        MethodType uniform = MethodType.methodType(Object.class, Object.class, Object[].class);
        return new HookedMethod(operation, method, spread.asType(uniform));
    }

    public String operation() {
        return operation;
    }

    /** {@return the method, whose parameters have their names} */
    public Method method() {
        return method;
    }

    public @Nullable Object analysis() {
        return analysis;
    }

    public void keep(Object newAnalysis) {
        analysis = newAnalysis;
    }

    /** Calls the method, which passes the hook since the thread is not in the program. */
    public @Nullable Object invoke(@Nullable Object target, @Nullable Object[] arguments) {
        try {
            return (Object) invoker.invokeExact(target, arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }
}
