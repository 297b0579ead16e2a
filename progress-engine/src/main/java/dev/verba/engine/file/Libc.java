package dev.verba.engine.file;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The C library's file calls on 64-bit Linux. A {@code FileChannel} would close when its thread is interrupted, hide
 * {@code errno}, and lock for the whole JVM.
 */
@SuppressWarnings("restricted")
final class Libc {
    private static final int EINTR = 4;
    private static final Linker LINKER = Linker.nativeLinker();
    private static final MemoryLayout STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));

    /**
     * Each of these functions takes up to four integers or pointers, in registers, so one handle serves all. A handle
     * for each would add tens of milliseconds to the first open.
     */
    private static final MethodHandle CALL = LINKER.downcallHandle(
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
            Linker.Option.captureCallState("errno"),
            Linker.Option.firstVariadicArg(2));

    /** The constants are the C names. */
    enum Function {
        open(true),
        close(true),
        unlink(true),
        fcntl(true),
        fsync(true),
        ftruncate(true),
        fallocate(true),
        lseek(false),
        pread(false),
        pwrite(false);

        private final boolean returnsInt;

        @SuppressWarnings("ImmutableEnumChecker") // It has no bytes.
        private final MemorySegment address = LINKER.defaultLookup().findOrThrow(name());

        Function(boolean returnsInt) {
            this.returnsInt = returnsInt;
        }
    }

    private final MemorySegment state = Arena.ofAuto().allocate(STATE);

    /** {@return the result, or minus {@code errno}} A call that a signal interrupts is made again. */
    long call(Function function, long a, long b, long c, long d) {
        while (true) {
            long register;
            try {
                register = (long) CALL.invokeExact(function.address, state, a, b, c, d);
            } catch (RuntimeException | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new LinkageError("could not call " + function, e);
            }
            long result = function.returnsInt ? (int) register : register;
            if (result < 0) {
                result = -state.get(JAVA_INT, ERRNO);
            }
            // Linux has freed the descriptor even if close was interrupted.
            if (result != -EINTR || function == Function.close) {
                return result;
            }
        }
    }
}
