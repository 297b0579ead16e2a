package dev.verba.api.tooling;

import dev.verba.api.hook.InProgram;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * Wraps the callbacks that the program hands to the library, so that tools see the MPI calls made in them. A tool's own
 * callbacks never come this way, and so stay unseen. {@code Op} does the same for its function.
 */
final class Callbacks {
    private Callbacks() {}

    static boolean isCallback(Class<?> type) {
        return type.isInterface() && type.isAnnotationPresent(FunctionalInterface.class);
    }

    static @Nullable Object[] wrap(Signature signature, @Nullable Object[] arguments) {
        @Nullable Object[] wrapped = arguments.clone();
        for (int i = 0; i < wrapped.length; i++) {
            Object callback = wrapped[i];
            Class<?> type = signature.types.get(i);
            if (callback != null && isCallback(type)) {
                wrapped[i] = proxy(type, callback);
            }
        }
        return wrapped;
    }

    private static Object proxy(Class<?> type, Object callback) {
        return Proxy.newProxyInstance(Callbacks.class.getClassLoader(), new Class<?>[] {type}, (_, method, values) -> {
            try (var _ = new InProgram()) {
                return method.invoke(callback, values);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        });
    }
}
