package dev.verba.engine.serial;

import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The classes that a received object may be made of: those that the receiver names, those that their fields declare,
 * subclasses of either, and the JDK's values and collections. A JDK type, such as {@code Object} or {@code List}, admits
 * no class from outside the JDK.
 */
final class ExpectedClasses {
    private static final Set<String> VALUE_PACKAGES = Set.of(
            "java.math",
            "java.time",
            "java.time.chrono",
            "java.time.zone",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "java.util.concurrent.locks");

    private static final List<Class<?>> VALUES_OF_JAVA_LANG =
            List.of(Number.class, CharSequence.class, Boolean.class, Character.class, Enum.class, Record.class);

    private final Class<?> named;
    /** Types whose subclasses are welcome too. */
    private final Set<Class<?>> declared = new HashSet<>();

    private final Set<Class<?>> admitted = new HashSet<>();
    private final Set<Type> seen = new HashSet<>();
    private final Set<ClassLoader> loaders = new LinkedHashSet<>();

    ExpectedClasses(Class<?> named, List<Class<?>> others) {
        this.named = named;
        declare(named);
        others.forEach(this::declare);
        addLoader(Thread.currentThread().getContextClassLoader());
    }

    String name() {
        return named.getTypeName();
    }

    /** {@return the class of that name, not initialised, or null if no expected class's loader has it} */
    @Nullable
    Class<?> load(String name) {
        for (ClassLoader loader : loaders) {
            try {
                return Class.forName(name, false, loader);
            } catch (ClassNotFoundException _) {
                // The next loader may have it.
            }
        }
        return null;
    }

    /** {@return whether the class is expected} If so, what its fields declare is expected from now on. */
    boolean admit(Class<?> type) {
        if (type.isArray()) {
            return true; // It has no code, and each element is judged for itself.
        }
        if (type.isPrimitive() || isJdkValue(type) || admitted.contains(type)) {
            return true;
        }
        boolean expected = isSerialForm(type) || declared.stream().anyMatch(general -> covers(general, type));
        if (expected) {
            addWithFields(type);
        }
        return expected;
    }

    private static boolean covers(Class<?> general, Class<?> type) {
        return general.isAssignableFrom(type)
                && (!isInJdk(general) || (isInJdk(type) && !general.isInterface() && general != Object.class));
    }

    /** {@return whether it is nested in an admitted class that sends a stand-in for itself} */
    private boolean isSerialForm(Class<?> type) {
        Class<?> owner = type.getDeclaringClass();
        return owner != null
                && admitted.contains(owner)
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

    /** Admits a class and its superclasses, whose parts of an object come in the same message. */
    private void addWithFields(Class<?> type) {
        for (Class<?> level = type;
                level != null && !isJdkValue(level) && admitted.add(level);
                level = level.getSuperclass()) {
            addLoader(level.getClassLoader());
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

    private void addLoader(@Nullable ClassLoader loader) {
        if (loader != null) {
            loaders.add(loader);
        }
    }

    private static boolean isJdkValue(Class<?> type) {
        if (!type.getPackageName().equals("java.lang")) {
            return VALUE_PACKAGES.contains(type.getPackageName());
        }
        return type.getNestHost() == String.class
                || VALUES_OF_JAVA_LANG.stream().anyMatch(value -> value.isAssignableFrom(type));
    }

    private static boolean isInJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }
}
