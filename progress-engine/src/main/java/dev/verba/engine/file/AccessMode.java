package dev.verba.engine.file;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;

/** How a file is opened. The bits are those of the API's constants. */
public record AccessMode(int bits) {
    private static final int CREATE = 1;
    private static final int RDONLY = 2;
    private static final int WRONLY = 4;
    private static final int RDWR = 8;
    private static final int DELETE_ON_CLOSE = 16;
    private static final int EXCL = 64;
    private static final int APPEND = 128;
    private static final int SEQUENTIAL = 256;
    private static final int ALL = 511;

    void check() {
        if ((bits & ~ALL) != 0) {
            throw bad("has bits that are no mode. Combine only the MPI.MODE_ constants of files.");
        }
        if (Integer.bitCount(bits & (RDONLY | WRONLY | RDWR)) != 1) {
            throw bad("must have exactly one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR.");
        }
        if (has(RDONLY) && has(CREATE | EXCL)) {
            throw bad("has MODE_RDONLY, which cannot go with MODE_CREATE or MODE_EXCL. Use MODE_RDWR.");
        }
        if (has(RDWR) && has(SEQUENTIAL)) {
            throw bad("has MODE_SEQUENTIAL, which cannot go with MODE_RDWR. Use MODE_RDONLY or MODE_WRONLY.");
        }
    }

    private Mistake bad(String fault) {
        return new Mistake(ErrorClass.AMODE, "The access mode, " + bits + ", " + fault);
    }

    private boolean has(int any) {
        return (bits & any) != 0;
    }

    int openFlags(boolean first) {
        int access = has(RDONLY) ? FileHandle.O_RDONLY : has(WRONLY) ? FileHandle.O_WRONLY : FileHandle.O_RDWR;
        return first && has(CREATE) ? access | FileHandle.O_CREAT | (has(EXCL) ? FileHandle.O_EXCL : 0) : access;
    }

    boolean mayRead() {
        return !has(WRONLY);
    }

    boolean mayWrite() {
        return !has(RDONLY);
    }

    boolean deletesOnClose() {
        return has(DELETE_ON_CLOSE);
    }

    boolean appends() {
        return has(APPEND);
    }

    boolean isSequential() {
        return has(SEQUENTIAL);
    }
}
