package mpi;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives each class of lambda a copy of the loop that applies it. The JIT inlines and vectorises a call only where it has seen
 * one or two classes, and it keeps that record for each piece of bytecode.
 */
final class LoopCopies extends ClassValue<Map<Class<?>, LambdaFunction.Loop>> {
    private static final LoopCopies BY_LAMBDA = new LoopCopies();

    private LoopCopies() {}

    static LambdaFunction.Loop of(LambdaFunction.Loop original, Class<?> lambda) {
        return BY_LAMBDA.get(lambda).computeIfAbsent(original.getClass(), LoopCopies::copy);
    }

    @Override
    protected Map<Class<?>, LambdaFunction.Loop> computeValue(Class<?> lambda) {
        return new ConcurrentHashMap<>(2);
    }

    private static LambdaFunction.Loop copy(Class<?> loop) {
        try (InputStream code = Objects.requireNonNull(loop.getResourceAsStream(loop.getSimpleName() + ".class"))) {
            Class<?> copy = MethodHandles.lookup()
                    .defineHiddenClass(code.readAllBytes(), true)
                    .lookupClass();
            return (LambdaFunction.Loop) copy.getDeclaredConstructor().newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("could not copy " + loop, e);
        }
    }
}
