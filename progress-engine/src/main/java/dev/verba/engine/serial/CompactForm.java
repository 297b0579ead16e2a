package dev.verba.engine.serial;

import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the instances of a class are taken apart and put together, with the result that Java's serialisation would have.
 *
 * @param name what the receiver finds the form by
 * @param fingerprint tells apart two versions of the class
 */
record CompactForm(String name, int fingerprint, Splitter splitter, Maker maker) {
    /** Follows the host's name in the name of a lambda's form, as it does in that of its class. */
    static final String LAMBDA = "$$Lambda";

    /** The compiler gives this method to each class that has serialisable lambdas. */
    static final String LAMBDA_MAKER = "$deserializeLambda$";

    /** The parts of a {@link SerializedLambda} that come before what it has captured. */
    private static final int LAMBDA_PARTS = 8;

    interface Splitter {
        /** {@return null if this instance has no compact form} */
        @Nullable
        Object @Nullable [] partsOf(Object value) throws ReflectiveOperationException;
    }

    interface Maker {
        Object make(@Nullable Object[] parts) throws ReflectiveOperationException;
    }

    private static final ClassValue<Optional<CompactForm>> OF_CLASS = new ClassValue<>() {
        @Override
        protected Optional<CompactForm> computeValue(Class<?> type) {
            try {
                return Optional.ofNullable(discover(type));
            } catch (ReflectiveOperationException | InaccessibleObjectException _) {
                return Optional.empty(); // Java's serialisation reaches into closed modules too.
            }
        }
    };

    private static final ClassValue<Optional<CompactForm>> OF_LAMBDAS = new ClassValue<>() {
        @Override
        protected Optional<CompactForm> computeValue(Class<?> host) {
            try {
                Method maker = host.getDeclaredMethod(LAMBDA_MAKER, SerializedLambda.class);
                maker.setAccessible(true);
                return Optional.of(new CompactForm(
                        host.getName() + LAMBDA, 0, _ -> null, parts -> maker.invoke(null, lambdaOf(host, parts))));
            } catch (NoSuchMethodException | InaccessibleObjectException _) {
                return Optional.empty();
            }
        }
    };

    /** {@return the form of one of the program's classes, or of an array or enum, or null if it has none} */
    static @Nullable CompactForm of(Class<?> type) {
        return OF_CLASS.get(type).orElse(null);
    }

    /** {@return the form that makes any lambda of a class} */
    static @Nullable CompactForm ofLambdasIn(Class<?> host) {
        return OF_LAMBDAS.get(host).orElse(null);
    }

    private static @Nullable CompactForm discover(Class<?> type) throws ReflectiveOperationException {
        if (type.isArray()) {
            Class<? extends Object[]> arrayType = type.asSubclass(Object[].class);
            return new CompactForm(
                    type.getName(),
                    0,
                    array -> (Object[]) array,
                    parts -> Arrays.copyOf(parts, parts.length, arrayType));
        }
        if (Enum.class.isAssignableFrom(type) && type != Enum.class) {
            return type.isEnum() ? ofEnum(type) : of(type.getSuperclass());
        }
        if (!Serializable.class.isAssignableFrom(type)) {
            return null;
        }
        if (type.isHidden()) {
            return ofLambda(type);
        }
        return type.isRecord() && !hasStandIn(type) ? ofRecord(type) : null;
    }

    private static boolean hasStandIn(Class<?> type) {
        return Stream.of(type.getDeclaredMethods())
                .anyMatch(method -> method.getName().matches("writeReplace|readResolve"));
    }

    private static CompactForm ofEnum(Class<?> type) {
        Map<String, Object> constants = new HashMap<>();
        for (Object constant : type.getEnumConstants()) {
            constants.put(((Enum<?>) constant).name(), constant);
        }
        return new CompactForm(
                type.getName(),
                0,
                constant -> new Object[] {((Enum<?>) constant).name()},
                parts -> Objects.requireNonNull(
                        constants.get(parts[0]), () -> type.getName() + " has no constant " + parts[0]));
    }

    @SuppressWarnings("NullAway") // A constructor may be given nulls.
    private static CompactForm ofRecord(Class<?> type) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        Field[] fields = new Field[components.length];
        Class<?>[] types = new Class<?>[components.length];
        StringBuilder shape = new StringBuilder();
        for (int i = 0; i < fields.length; i++) {
            fields[i] = type.getDeclaredField(components[i].getName());
            fields[i].setAccessible(true);
            types[i] = components[i].getType();
            shape.append(types[i].descriptorString()).append(components[i].getName());
        }
        Constructor<?> canonical = type.getDeclaredConstructor(types);
        canonical.setAccessible(true);
        Splitter splitter = value -> {
            @Nullable Object[] parts = new Object[fields.length];
            for (int i = 0; i < parts.length; i++) {
                parts[i] = fields[i].get(value);
            }
            return parts;
        };
        return new CompactForm(type.getName(), shape.toString().hashCode(), splitter, canonical::newInstance);
    }

    private static @Nullable CompactForm ofLambda(Class<?> type) throws ReflectiveOperationException {
        int hostEnd = type.getName().lastIndexOf(LAMBDA);
        CompactForm ofHost = hostEnd < 0
                ? null
                : ofLambdasIn(Class.forName(type.getName().substring(0, hostEnd), false, type.getClassLoader()));
        if (ofHost == null) {
            return null;
        }
        Method describe = type.getDeclaredMethod("writeReplace");
        describe.setAccessible(true);
        return new CompactForm(
                ofHost.name, 0, lambda -> partsOf((SerializedLambda) describe.invoke(lambda)), ofHost.maker);
    }

    private static @Nullable Object[] partsOf(SerializedLambda lambda) {
        @Nullable
        Object[] parts = {
            lambda.getFunctionalInterfaceClass(),
            lambda.getFunctionalInterfaceMethodName(),
            lambda.getFunctionalInterfaceMethodSignature(),
            lambda.getImplMethodKind(),
            lambda.getImplClass(),
            lambda.getImplMethodName(),
            lambda.getImplMethodSignature(),
            lambda.getInstantiatedMethodType()
        };
        parts = Arrays.copyOf(parts, LAMBDA_PARTS + lambda.getCapturedArgCount());
        for (int i = LAMBDA_PARTS; i < parts.length; i++) {
            parts[i] = lambda.getCapturedArg(i - LAMBDA_PARTS);
        }
        return parts;
    }

    private static SerializedLambda lambdaOf(Class<?> host, @Nullable Object[] parts) {
        return new SerializedLambda(
                host,
                (String) parts[0],
                (String) parts[1],
                (String) parts[2],
                (Integer) Objects.requireNonNull(parts[3]),
                (String) parts[4],
                (String) parts[5],
                (String) parts[6],
                (String) parts[7],
                Arrays.copyOfRange(parts, LAMBDA_PARTS, parts.length));
    }
}
