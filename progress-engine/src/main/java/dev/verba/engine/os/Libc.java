package dev.verba.engine.os;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The C library's functions that the project calls, by their C names. All share one {@link Downcall}. */
public enum Libc {
    open(true),
    close(true),
    unlink(true),
    fcntl(true),
    fsync(true),
    ftruncate(true),
    fallocate(true),
    munmap(true),
    getpagesize(true),
    prctl(true),
    getsockname(true),
    getpeername(true),
    setsockopt(true),
    sched_getaffinity(true),
    sched_setaffinity(true),
    pthread_mutexattr_init(true),
    pthread_mutexattr_setpshared(true),
    pthread_mutexattr_setrobust(true),
    pthread_mutex_init(true),
    pthread_mutex_lock(true),
    pthread_mutex_unlock(true),
    read(false),
    write(false),
    lseek(false),
    pread(false),
    pwrite(false),
    mmap(false),
    process_vm_readv(false),
    process_vm_writev(false),
    dlsym(false);

    /** Otherwise its result is as wide as a pointer. */
    final boolean returnsInt;

    /** Null if this system lacks the function. */
    @SuppressWarnings("ImmutableEnumChecker") // It has no bytes.
    final MemorySegment address =
            Linker.nativeLinker().defaultLookup().find(name()).orElse(MemorySegment.NULL);

    Libc(boolean returnsInt) {
        this.returnsInt = returnsInt;
    }

    /** Has the JVM open the C library now. It tries only once, and later the program may have used up its descriptors. */
    public static void load() {}

    /** {@return whether this system has the function} */
    public boolean exists() {
        return address.address() != 0;
    }

    /** {@return the result, or minus {@code errno}} This allocates, so a frequent caller keeps a {@link Downcall}. */
    public long call(long... arguments) {
        long[] a = Arrays.copyOf(arguments, Downcall.MAX_ARGUMENTS);
        try (Arena arena = Arena.ofConfined()) {
            return new Downcall(arena).call(this, a[0], a[1], a[2], a[3], a[4], a[5]);
        }
    }
}
