package mpi;

import dev.verba.engine.error.Mistake;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The error classes, codes and strings that a program has added on one rank. Safe for any thread. */
final class ErrorCodes {
    private static final int LIMIT = 1 << 16;

    /** The class of each added code. A class is a code of its own class. */
    private final TreeMap<Integer, Integer> classes = new TreeMap<>();

    private final Map<Integer, String> strings = new HashMap<>();

    synchronized int addClass() {
        int errorClass = nextCode();
        classes.put(errorClass, errorClass);
        return errorClass;
    }

    synchronized int addCode(int errorClass) {
        requireClass(errorClass);
        int code = nextCode();
        classes.put(code, errorClass);
        return code;
    }

    private int nextCode() {
        if (classes.size() == LIMIT) {
            throw new Mistake(MPI.ERR_NO_MEM, "This rank has added " + LIMIT + " error codes, which is the limit.");
        }
        return Math.incrementExact(classes.isEmpty() ? MPI.ERR_LASTCODE : classes.lastKey());
    }

    synchronized void setString(int code, String text) {
        requireAdded(code);
        strings.put(code, Mistake.requireGiven(text, MPI.ERR_ARG, "string"));
    }

    synchronized void removeString(int code) {
        requireAdded(code);
        if (strings.remove(code) == null) {
            throw new Mistake(MPI.ERR_ARG, "The error code " + code + " has no string. Remove only what was added.");
        }
    }

    synchronized void removeCode(int code) {
        requireAdded(code);
        if (classOf(code) == code) {
            throw new Mistake(MPI.ERR_ARG, code + " is an error class. Use removeErrorClass.");
        }
        remove(code);
    }

    synchronized void removeClass(int errorClass) {
        requireAdded(errorClass);
        requireClass(errorClass);
        if (classes.tailMap(errorClass, false).containsValue(errorClass)) {
            throw new Mistake(MPI.ERR_ARG, "The error class " + errorClass + " still has codes. Remove them first.");
        }
        remove(errorClass);
    }

    private void remove(int code) {
        if (strings.containsKey(code)) {
            throw new Mistake(MPI.ERR_ARG, "The error code " + code + " still has a string. Remove that first.");
        }
        classes.remove(code);
    }

    private void requireAdded(int code) {
        if (!isAdded(code)) {
            throw new Mistake(
                    MPI.ERR_ARG, "The error code " + code + " was not added by this rank. Pass one that was.");
        }
    }

    private void requireClass(int errorClass) {
        if (classOf(errorClass) != errorClass) {
            throw new Mistake(MPI.ERR_ARG, errorClass + " is an error code. Pass a class, as from addErrorClass.");
        }
    }

    synchronized boolean isAdded(int code) {
        return classes.containsKey(code);
    }

    synchronized int classOf(int code) {
        if (isAdded(code)) {
            return Objects.requireNonNull(classes.get(code));
        }
        if (code < MPI.SUCCESS || code > MPI.ERR_LASTCODE) {
            throw new Mistake(MPI.ERR_ARG, "There is no error code " + code + ". Pass one from an exception.");
        }
        return code;
    }

    synchronized String stringOf(int code) {
        return isAdded(code) ? strings.getOrDefault(code, "") : ErrorNames.of(classOf(code));
    }

    synchronized int lastClass() {
        return classes.values().stream().reduce(MPI.ERR_LASTCODE, Math::max);
    }
}
