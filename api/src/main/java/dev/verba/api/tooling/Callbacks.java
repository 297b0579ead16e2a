package dev.verba.api.tooling;

import dev.verba.api.hook.ThreadState;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import mpi.Datatype;
import mpi.UserFunction;
import org.jspecify.annotations.Nullable;

/**
 * Wraps the callbacks that the program hands to the library, so that tools see the MPI calls made in them. A tool's own
 * callbacks never come this way, and so stay unseen.
 */
final class Callbacks {
    private Callbacks() {}

    static boolean isCallback(Class<?> type) {
        return type == UserFunction.class
                || (type.isInterface() && type.isAnnotationPresent(FunctionalInterface.class));
    }

    static @Nullable Object[] wrap(Signature signature, @Nullable Object[] arguments) {
        @Nullable Object[] wrapped = arguments.clone();
        for (int i = 0; i < wrapped.length; i++) {
            Object callback = wrapped[i];
            Class<?> type = signature.types.get(i);
            if (callback != null && isCallback(type)) {
                wrapped[i] =
                        type == UserFunction.class ? new Reduction((UserFunction) callback) : proxy(type, callback);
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

    private static final class InProgram implements AutoCloseable {
        private final ThreadState state = ThreadState.current();
        private final boolean before = state.setInProgram(true);

        @Override
        public void close() {
            state.setInProgram(before);
        }
    }

    private static final class Reduction extends UserFunction {
        private final UserFunction function;

        Reduction(UserFunction function) {
            this.function = function;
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
    }
}
