package dev.verba.engine.bootstrap.mpiexec;

import dev.verba.engine.bootstrap.BootstrapException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A program's entry point, chosen as {@code java} chooses it (Java Language Specification, 12.1.4). */
final class MainMethod {
    private final Method method;
    private final @Nullable Constructor<?> constructor;

    private MainMethod(Method method, @Nullable Constructor<?> constructor) {
        this.method = method;
        this.constructor = constructor;
    }

    /** Runs none of the program's code. */
    static MainMethod find(String className) {
        try {
            Class<?> type = Class.forName(className.replace('/', '.'), false, ClassLoader.getSystemClassLoader());
            Method method = candidate(type, String[].class);
            if (method == null) {
                method = candidate(type);
            }
            if (method == null) {
                throw new BootstrapException(
                        "the class " + className + " has no method \"void main(String[])\" or \"void main()\".");
            }
            return new MainMethod(method, Modifier.isStatic(method.getModifiers()) ? null : constructor(type));
        } catch (ClassNotFoundException e) {
            throw new BootstrapException("there is no class " + className + " on the class path. Give it with -cp.", e);
        } catch (LinkageError e) {
            throw new BootstrapException("the class " + className + " cannot be loaded: " + e, e);
        }
    }

    /** Throws whatever the program throws. */
    void invoke(String[] arguments) throws Throwable {
        try {
            Object receiver = null;
            if (constructor != null) {
                constructor.setAccessible(true);
                receiver = constructor.newInstance();
            }
            method.setAccessible(true);
            method.invoke(receiver, method.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
        } catch (InvocationTargetException e) {
            throw Objects.requireNonNullElse(e.getCause(), e);
        }
    }

    private static @Nullable Method candidate(Class<?> type, Class<?>... parameters) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            Method declared = among(owner.getDeclaredMethods(), parameters);
            if (declared != null) {
                return declared;
            }
        }
        return among(type.getMethods(), parameters); // adds the default methods of interfaces
    }

    private static @Nullable Method among(Method[] methods, Class<?>[] parameters) {
        for (Method method : methods) {
            if (method.getName().equals("main")
                    && method.getReturnType() == void.class
                    && !Modifier.isPrivate(method.getModifiers())
                    && Arrays.equals(method.getParameterTypes(), parameters)) {
                return method;
            }
        }
        return null;
    }

    private static Constructor<?> constructor(Class<?> type) {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0
                    && !Modifier.isPrivate(constructor.getModifiers())
                    && !Modifier.isAbstract(type.getModifiers())) {
                return constructor;
            }
        }
        throw new BootstrapException("the main method of " + type.getName() + " is not static, so the class must be"
                + " concrete and have a constructor that takes no arguments and is not private.");
    }
}
