package dev.verba.engine.serial;

import static dev.verba.engine.serial.StandardClasses.isInJdk;

import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Some types, the types that their fields declare, and so on. It covers their subclasses too, except that a JDK type such as
 * {@code Object} or {@code List} covers no class from outside the JDK. Immutable once made.
 */
final class DeclaredClasses {
    /** Types whose subclasses are welcome too. */
    private final Set<Class<?>> declared = new HashSet<>();

    private final Set<Class<?>> members = new HashSet<>();
    private final Set<Type> seen = new HashSet<>();
    private final Set<ClassLoader> loaders = new LinkedHashSet<>();
    private final Set<Class<?>> lambdaTypes = new HashSet<>();

    private DeclaredClasses() {}

    static DeclaredClasses of(Collection<? extends Class<?>> types) {
        DeclaredClasses all = new DeclaredClasses();
        types.forEach(all::declare);
        return all;
    }

    /** {@return the class, without its subclasses, and what its fields declare} */
    static DeclaredClasses within(Class<?> type) {
        DeclaredClasses all = new DeclaredClasses();
        all.addWithFields(type);
        return all;
    }

    /** {@return what the class's serialisable lambdas can capture} The compiler makes that their methods' parameters. */
    static DeclaredClasses capturedIn(Class<?> host) {
        DeclaredClasses all = new DeclaredClasses();
        for (Method method : host.getDeclaredMethods()) {
            if (method.getName().contains("lambda$") || method.getName().startsWith("$anonfun$")) {
                Stream.of(method.getParameterTypes()).forEach(all::declare);
            }
        }
        all.addWithFields(host);
        return all;
    }

    /** {@return whether what the class's fields declare is here too} */
    boolean has(Class<?> type) {
        return members.contains(type);
    }

    boolean covers(Class<?> type) {
        return isSerialForm(type) || declared.stream().anyMatch(general -> covers(general, type));
    }

    boolean expectsLambdas() {
        return !lambdaTypes.isEmpty();
    }

    Set<ClassLoader> loaders() {
        return loaders;
    }

    private static boolean covers(Class<?> general, Class<?> type) {
        return general.isAssignableFrom(type)
                && (!isInJdk(general)
                        || Throwable.class.isAssignableFrom(general)
                        || (isInJdk(type) && !general.isInterface() && general != Object.class));
    }

    /** {@return whether it is nested in a member that sends a stand-in for itself} */
    private boolean isSerialForm(Class<?> type) {
        Class<?> owner = type.getDeclaringClass();
        return owner != null
                && members.contains(owner)
                && Stream.of(owner.getDeclaredMethods())
                        .anyMatch(method -> method.getName().equals("writeReplace"));
    }

    private void declare(Type type) {
        if (!seen.add(type)) {
            return;
        }
        switch (type) {
            case Class<?> array when array.isArray() -> declare(array.componentType());
            case Class<?> plain -> {
                declared.add(plain);
                addWithFields(plain);
                if (plain.isSealed() && !StandardClasses.has(plain) && !isInJdk(plain)) {
                    Stream.of(plain.getPermittedSubclasses()).forEach(this::declare);
                } else if (isLambdaType(plain)) {
                    lambdaTypes.add(plain);
                }
            }
            case GenericArrayType array -> declare(array.getGenericComponentType());
            case ParameterizedType generic -> {
                declare(generic.getRawType());
                Stream.of(generic.getActualTypeArguments()).forEach(this::declare);
            }
            case WildcardType wildcard -> Stream.of(wildcard.getUpperBounds()).forEach(this::declare);
            case TypeVariable<?> variable -> Stream.of(variable.getBounds()).forEach(this::declare);
            default -> {}
        }
    }

    /** In the JDK many interfaces, such as {@code Comparable}, have one method by chance. */
    private static boolean isLambdaType(Class<?> type) {
        if (!type.isInterface() || isInJdk(type)) {
            return type.isAnnotationPresent(FunctionalInterface.class);
        }
        Set<String> ofObject = Set.of("equals", "hashCode", "toString");
        return Stream.of(type.getMethods())
                        .filter(method -> Modifier.isAbstract(method.getModifiers()))
                        .map(Method::getName)
                        .filter(name -> !ofObject.contains(name))
                        .distinct()
                        .count()
                == 1;
    }

    /** Adds a class and its superclasses, whose parts of an object come in the same message. */
    private void addWithFields(Class<?> type) {
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            if (level.getClassLoader() != null) {
                loaders.add(level.getClassLoader());
            }
            if (StandardClasses.has(level) || !members.add(level)) {
                return;
            }
            if (level.getGenericSuperclass() instanceof ParameterizedType generic) {
                Stream.of(generic.getActualTypeArguments()).forEach(this::declare);
            }
            for (Field field : level.getDeclaredFields()) {
                if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
                    declare(field.getGenericType());
                }
            }
        }
    }
}
