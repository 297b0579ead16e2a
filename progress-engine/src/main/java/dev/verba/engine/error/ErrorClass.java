package dev.verba.engine.error;

/** The standard's error classes that the engine reports, with the numbers that programs see. */
public final class ErrorClass {
    public static final int SUCCESS = 0;
    public static final int BUFFER = 1;
    public static final int COUNT = 2;
    public static final int TYPE = 3;
    public static final int COMM = 5;
    public static final int REQUEST = 7;
    public static final int GROUP = 9;
    public static final int OP = 10;
    public static final int DIMS = 12;
    public static final int ARG = 13;
    public static final int TRUNCATE = 15;
    public static final int OTHER = 16;
    public static final int ACCESS = 20;
    public static final int AMODE = 21;
    public static final int BAD_FILE = 23;
    public static final int BASE = 24;
    public static final int CONVERSION = 25;
    public static final int FILE_EXISTS = 28;
    public static final int FILE_IN_USE = 29;
    public static final int IO = 35;
    public static final int NAME = 38;
    public static final int NO_MEM = 39;
    public static final int NOT_SAME = 40;
    public static final int NO_SPACE = 41;
    public static final int NO_SUCH_FILE = 42;
    public static final int PORT = 43;
    public static final int QUOTA = 44;
    public static final int READ_ONLY = 45;
    public static final int RMA_SYNC = 47;
    public static final int RMA_RANGE = 68;
    public static final int RMA_ATTACH = 69;
    public static final int RMA_FLAVOR = 70;
    public static final int RMA_SHARED = 71;
    public static final int SERVICE = 48;
    public static final int SPAWN = 50;
    public static final int UNSUPPORTED_OPERATION = 52;
    public static final int PROC_FAILED = 75;
    public static final int PROC_FAILED_PENDING = 76;
    public static final int REVOKED = 77;
    public static final int LASTCODE = 92;

    private ErrorClass() {}
}
