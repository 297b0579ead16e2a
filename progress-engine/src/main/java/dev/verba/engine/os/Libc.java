package dev.verba.engine.os;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The C library's functions that the project calls, by their C names. Each is looked up when it is first called. */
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

    @SuppressWarnings("ImmutableEnumChecker") // Every thread that sets it finds the same.
    private volatile @Nullable MemorySegment address;

    Libc(boolean returnsInt) {
        this.returnsInt = returnsInt;
    }

    /** {@return whether this system has the function} */
    public boolean exists() {
        return Linker.nativeLinker().defaultLookup().find(name()).isPresent();
    }

    MemorySegment address() {
        MemorySegment found = address;
        if (found == null) {
            found = Linker.nativeLinker().defaultLookup().findOrThrow(name());
            address = found;
        }
        return found;
    }

    /** {@return the result, or minus {@code errno}} This allocates, so a frequent caller keeps a {@link Downcall}. */
    public long call(long... arguments) {
        long[] a = Arrays.copyOf(arguments, Downcall.MAX_ARGUMENTS);
        try (Arena arena = Arena.ofConfined()) {
            return new Downcall(arena).call(this, a[0], a[1], a[2], a[3], a[4], a[5]);
        }
    }
}
