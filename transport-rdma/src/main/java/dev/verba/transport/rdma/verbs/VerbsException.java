package dev.verba.transport.rdma.verbs;

/** A call that the library, the kernel or the device refused. */
public final class VerbsException extends Exception {
    public static final int EPERM = 1;
    public static final int ENOMEM = 12;
    public static final int ENODEV = 19;

    private static final long serialVersionUID = 1;

    private final int errno;

    public VerbsException(String call, int errno, String meaning) {
        super(call + " failed: " + meaning + " (errno " + errno + ")");
        this.errno = errno;
    }

    public int errno() {
        return errno;
    }

    /** {@return whether this is how the kernel refuses to pin memory} It says EPERM when the limit is zero. */
    public boolean mayBeLockedMemoryLimit() {
        return errno == ENOMEM || errno == EPERM;
    }
}
