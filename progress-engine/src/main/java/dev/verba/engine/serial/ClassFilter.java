package dev.verba.engine.serial;

import static dev.verba.engine.serial.StandardClasses.isInJdk;

import java.io.ObjectInputFilter.Status;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Judges the classes of one message, before they are initialised. A class that passes brings in what its fields declare. */
final class ClassFilter {
    private static final Set<String> READING_METHODS =
            Set.of("readObject", "readObjectNoData", "readResolve", "readExternal", "finalize");

    private final ExpectedClasses expected;
    private final int sender;
    private final List<DeclaredClasses> inForce = new ArrayList<>(2);

    /** The classes whose lambdas the message has. */
    private final List<Class<?>> hosts = new ArrayList<>(0);

    ClassFilter(ExpectedClasses expected, int sender) {
        this.expected = expected;
        this.sender = sender;
        inForce.add(expected.declared);
    }

    /** Throws {@link ObjectException} unless the class may be there. */
    void check(Class<?> type) {
        // An array has no code, and each element is judged for itself. A lambda has been judged by its host.
        if (type.isArray() || type.isPrimitive() || type.isHidden()) {
            return;
        }
        Status byPattern = judgeByPattern(type);
        if (expected.admitsAll || isMember(type) || expected.isStandard(type)) {
            return;
        }
        if (type == SerializedLambda.class) {
            requireLambdasExpected("");
        } else if (byPattern == Status.ALLOWED || isWelcome(type)) {
            inForce.add(expected.within(type));
        } else {
            throw refusal("a " + type.getTypeName(), adviceFor(type));
        }
    }

    /** The same for the lambdas of a class, which is told before what they capture. */
    void checkLambdaOf(Class<?> host) {
        if (judgeByPattern(host) != Status.ALLOWED && !expected.admitsAll) {
            requireLambdasExpected(" of " + host.getTypeName());
        }
        if (!expected.admitsAll && !hosts.contains(host)) {
            if (Stream.of(host.getDeclaredMethods())
                    .noneMatch(method -> method.getName().equals(CompactForm.LAMBDA_MAKER))) {
                throw ObjectException.otherVersion(sender, host);
            }
            hosts.add(host);
            inForce.add(expected.capturedIn(host));
        }
    }

    private void requireLambdasExpected(String whose) {
        if (hosts.isEmpty() && inForce.stream().noneMatch(DeclaredClasses::expectsLambdas)) {
            throw refusal("a lambda" + whose, "add its interface, such as Comparator.class, after the other arguments");
        }
    }

    private Status judgeByPattern(Class<?> type) {
        Status status = expected.patterns.judge(type);
        if (status == Status.REJECTED) {
            throw ObjectException.from(
                    sender,
                    "was refused: it has a " + type.getTypeName() + ", which " + ObjectParams.CLASSES.name()
                            + " forbids.",
                    null);
        }
        return status;
    }

    private boolean isMember(Class<?> type) {
        for (int i = 0; i < inForce.size(); i++) {
            if (inForce.get(i).has(type)) {
                return true;
            }
        }
        return false;
    }

    /** A lambda's method does not tell the type arguments of what it captures, so its neighbours pass if they are only data. */
    private boolean isWelcome(Class<?> type) {
        if (inForce.stream().anyMatch(classes -> classes.covers(type))) {
            return true;
        }
        boolean isUsual = Throwable.class.isAssignableFrom(type)
                ? !isInJdk(type) || type.getName().startsWith("java.")
                : hosts.stream()
                        .anyMatch(host -> !isInJdk(host) && host.getPackage().equals(type.getPackage()));
        return isUsual && !runsCodeWhenRead(type);
    }

    private static boolean runsCodeWhenRead(Class<?> type) {
        return Stream.<Class<?>>iterate(type, level -> level != null && !isInJdk(level), Class::getSuperclass)
                .flatMap(level -> Stream.of(level.getDeclaredMethods()))
                .anyMatch(method -> READING_METHODS.contains(method.getName()));
    }

    /** A class literal is advised only where the program can write one. */
    private String adviceFor(Class<?> type) {
        String pattern = type.getPackageName().isEmpty() ? type.getName() : type.getPackageName() + ".*";
        String byParameter = "run with --mca " + ObjectParams.CLASSES.name() + " '" + pattern + "'";
        boolean isVisible = Stream.<Class<?>>iterate(type, level -> level != null, Class::getDeclaringClass)
                .allMatch(level -> Modifier.isPublic(level.getModifiers()));
        // Kotlin's internal classes and Scala's private ones are public to the JVM.
        boolean canBeNamed = type.getCanonicalName() != null
                && !type.getName().matches("(kotlin|scala)\\..*|.*\\$")
                && (isVisible || type.getPackageName().isEmpty());
        return canBeNamed
                ? "add " + type.getCanonicalName() + ".class after the other arguments, or " + byParameter
                : byParameter + " or, if it is the program's own, name it after the other arguments";
    }

    private ObjectException refusal(String what, String advice) {
        return ObjectException.from(
                sender,
                "was refused: it has " + what + ", which is no part of the expected " + expected.type.getTypeName()
                        + ". If it is wanted, " + advice + ".",
                null);
    }
}
