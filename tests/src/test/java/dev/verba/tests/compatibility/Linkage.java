package dev.verba.tests.compatibility;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Whether a program that was compiled against one class links against another. The JVM resolves each member. */
final class Linkage {
    private Linkage() {}

    /** {@return what a user or a subclass of {@code old} would miss in {@code real}} */
    static List<String> faults(Class<?> old, Class<?> real) {
        List<String> faults = new ArrayList<>();
        if (!Modifier.isPublic(real.getModifiers()) || old.isInterface() != real.isInterface()) {
            faults.add("is not the same kind of public type");
        }
        if (Modifier.isStatic(old.getModifiers()) != Modifier.isStatic(real.getModifiers())) {
            faults.add("differs in being an inner class");
        }
        if (hasGained(Modifier.FINAL | Modifier.ABSTRACT, old.getModifiers(), real.getModifiers()) || real.isSealed()) {
            faults.add("has become final, abstract or sealed");
        }
        Stream.concat(Stream.ofNullable(old.getSuperclass()), Stream.of(old.getInterfaces()))
                .filter(parent -> !sameNamed(parent, real).isAssignableFrom(real))
                .forEach(parent -> faults.add("is no " + parent.getName()));
        List<String> required = abstractMethods(old);
        abstractMethods(real).stream()
                .filter(method -> !required.contains(method))
                .forEach(method -> faults.add("newly requires " + method));
        members(old).filter(member -> !links(member, real)).forEach(member -> faults.add("lacks " + member));
        return faults;
    }

    static Stream<Member> members(Class<?> type) {
        return Stream.<Member[]>of(type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
                .flatMap(Stream::of)
                .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                .filter(member -> !member.isSynthetic());
    }

    private static boolean links(Member old, Class<?> real) {
        try {
            int before = old.getModifiers();
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(real, MethodHandles.lookup());
            int now = lookup.revealDirect(resolve(lookup, old, real)).getModifiers();
            int access = Modifier.isPublic(before) ? Modifier.PUBLIC : Modifier.PUBLIC | Modifier.PROTECTED;
            boolean overridable = old instanceof Method
                    && !Modifier.isStatic(before)
                    && !Modifier.isFinal(old.getDeclaringClass().getModifiers());
            return (now & access) != 0 && !(overridable && hasGained(Modifier.FINAL, before, now));
        } catch (ReflectiveOperationException | TypeNotPresentException e) {
            return false;
        }
    }

    private static MethodHandle resolve(MethodHandles.Lookup lookup, Member old, Class<?> real)
            throws ReflectiveOperationException {
        boolean isStatic = Modifier.isStatic(old.getModifiers());
        return switch (old) {
            case Field field
            when isStatic -> lookup.findStaticGetter(real, old.getName(), sameNamed(field.getType(), real));
            case Field field -> lookup.findGetter(real, old.getName(), sameNamed(field.getType(), real));
            case Method method when isStatic -> lookup.findStatic(real, old.getName(), sameNamed(typeOf(method), real));
            case Method method -> lookup.findVirtual(real, old.getName(), sameNamed(typeOf(method), real));
            default -> {
                MethodType type = MethodType.methodType(void.class, ((Constructor<?>) old).getParameterTypes());
                yield lookup.findConstructor(real, sameNamed(type, real));
            }
        };
    }

    private static List<String> abstractMethods(Class<?> type) {
        return Stream.concat(Stream.of(type.getMethods()), Stream.of(type.getDeclaredMethods()))
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .map(method -> method.getName() + typeOf(method).descriptorString())
                .toList();
    }

    private static MethodType typeOf(Method method) {
        return MethodType.methodType(method.getReturnType(), method.getParameterTypes());
    }

    private static Class<?> sameNamed(Class<?> type, Class<?> neighbour) {
        return sameNamed(MethodType.methodType(type), neighbour).returnType();
    }

    private static MethodType sameNamed(MethodType type, Class<?> neighbour) {
        return MethodType.fromMethodDescriptorString(type.descriptorString(), neighbour.getClassLoader());
    }

    private static boolean hasGained(int flags, int before, int now) {
        return (now & ~before & flags) != 0;
    }
}
