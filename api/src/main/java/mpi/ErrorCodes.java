package mpi;

import java.util.ArrayList;
import java.util.List;

/** The error classes, codes and strings that a program has added on one rank. Safe for any thread. */
final class ErrorCodes {
    private static final int FIRST = MPI.ERR_LASTCODE + 1;
    private static final int LIMIT = 1 << 16;

    private record Added(int errorClass, String text) {}

    private final List<Added> added = new ArrayList<>();
    private int lastClass = MPI.ERR_LASTCODE;

    synchronized int addClass() {
        lastClass = add(FIRST + added.size());
        return lastClass;
    }

    synchronized int addCode(int errorClass) {
        if (classOf(errorClass) != errorClass) {
            throw new Mistake(MPI.ERR_ARG, errorClass + " is an error code. Pass a class, as from addErrorClass.");
        }
        return add(errorClass);
    }

    private int add(int errorClass) {
        if (added.size() == LIMIT) {
            throw new Mistake(MPI.ERR_NO_MEM, "This rank has added " + LIMIT + " error codes, which is the limit.");
        }
        added.add(new Added(errorClass, ""));
        return FIRST + added.size() - 1;
    }

    synchronized void setString(int code, String text) {
        if (!isAdded(code)) {
            throw new Mistake(
                    MPI.ERR_ARG, "The error code " + code + " was not added by this rank. Pass one that was.");
        }
        added.set(code - FIRST, new Added(classOf(code), Mistake.requireGiven(text, MPI.ERR_ARG, "string")));
    }

    synchronized boolean isAdded(int code) {
        return code >= FIRST && code - FIRST < added.size();
    }

    synchronized int classOf(int code) {
        if (isAdded(code)) {
            return added.get(code - FIRST).errorClass();
        }
        if (code < MPI.SUCCESS || code > MPI.ERR_LASTCODE) {
            throw new Mistake(MPI.ERR_ARG, "There is no error code " + code + ". Pass one from an exception.");
        }
        return code;
    }

    synchronized String stringOf(int code) {
        return isAdded(code) ? added.get(code - FIRST).text() : ErrorNames.of(classOf(code));
    }

    synchronized int lastClass() {
        return lastClass;
    }
}
