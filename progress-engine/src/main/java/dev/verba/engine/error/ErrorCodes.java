package dev.verba.engine.error;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** The error classes, codes and strings that a program has added on one rank. Safe for any thread. */
public final class ErrorCodes {
    private static final int LIMIT = 1 << 16;

    /** The class of each added code. A class is a code of its own class. */
    private final TreeMap<Integer, Integer> classes = new TreeMap<>();

    private final Map<Integer, String> strings = new HashMap<>();

    public synchronized int addClass() {
        int errorClass = nextCode();
        classes.put(errorClass, errorClass);
        return errorClass;
    }

    public synchronized int addCode(int errorClass) {
        requireClass(errorClass);
        int code = nextCode();
        classes.put(code, errorClass);
        return code;
    }

    private int nextCode() {
        if (classes.size() == LIMIT) {
            throw new Mistake(ErrorClass.NO_MEM, "This rank has added " + LIMIT + " error codes, which is the limit.");
        }
        return Math.incrementExact(classes.isEmpty() ? ErrorClass.LASTCODE : classes.lastKey());
    }

    public synchronized void setString(int code, String text) {
        requireAdded(code);
        strings.put(code, Mistake.requireGiven(text, ErrorClass.ARG, "string"));
    }

    public synchronized void removeString(int code) {
        requireAdded(code);
        if (strings.remove(code) == null) {
            throw new Mistake(ErrorClass.ARG, "The error code " + code + " has no string. Remove only what was added.");
        }
    }

    public synchronized void removeCode(int code) {
        requireAdded(code);
        if (classOf(code) == code) {
            throw new Mistake(ErrorClass.ARG, code + " is an error class. Use removeErrorClass.");
        }
        remove(code);
    }

    public synchronized void removeClass(int errorClass) {
        requireAdded(errorClass);
        requireClass(errorClass);
        if (classes.tailMap(errorClass, false).containsValue(errorClass)) {
            throw new Mistake(ErrorClass.ARG, "The error class " + errorClass + " still has codes. Remove them first.");
        }
        remove(errorClass);
    }

    private void remove(int code) {
        if (strings.containsKey(code)) {
            throw new Mistake(ErrorClass.ARG, "The error code " + code + " still has a string. Remove that first.");
        }
        classes.remove(code);
    }

    private void requireAdded(int code) {
        if (!isAdded(code)) {
            throw new Mistake(
                    ErrorClass.ARG, "The error code " + code + " was not added by this rank. Pass one that was.");
        }
    }

    private void requireClass(int errorClass) {
        if (classOf(errorClass) != errorClass) {
            throw new Mistake(ErrorClass.ARG, errorClass + " is an error code. Pass a class, as from addErrorClass.");
        }
    }

    public synchronized boolean isAdded(int code) {
        return classes.containsKey(code);
    }

    public synchronized int classOf(int code) {
        if (isAdded(code)) {
            return Objects.requireNonNull(classes.get(code));
        }
        if (code < ErrorClass.SUCCESS || code > ErrorClass.LASTCODE) {
            throw new Mistake(ErrorClass.ARG, "There is no error code " + code + ". Pass one from an exception.");
        }
        return code;
    }

    /** {@return the string of an added code, or else the name of the predefined class} */
    public synchronized String stringOf(int code, IntFunction<String> names) {
        return isAdded(code) ? strings.getOrDefault(code, "") : names.apply(classOf(code));
    }

    public synchronized int lastClass() {
        return classes.values().stream().reduce(ErrorClass.LASTCODE, Math::max);
    }
}
