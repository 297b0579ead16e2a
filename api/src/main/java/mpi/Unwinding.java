package mpi;

import dev.verba.engine.bootstrap.JobAbortedError;
import java.io.IOException;
import java.io.InputStream;
import java.lang.StackWalker.StackFrame;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;

/**
 * Finds out whether {@code close()} runs because an exception is leaving a block, when it must not wait for other ranks.
 * Java does not tell, but compilers emit one call for each way out of a {@code try}, and only the one for exceptions is
 * followed by a {@code throw}. So the caller's class file has the answer; if that cannot be read, the answer is no.
 */
final class Unwinding {
    /** How long an exception has to reach its thread's handler, which shows it. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    private Unwinding() {}

    /** {@return whether the program will throw as soon as the library's current call returns} */
    static boolean isUnderWay() {
        return CallSite.caller().filter(Unwinding::throwsNext).isPresent();
    }

    /** Ends the job once this thread's exception has had time to do so itself. */
    static void abortSoon(LocalRank rank) {
        Thread unwinding = Thread.currentThread();
        Throwable site = new Throwable();
        Thread.ofPlatform().name("verba-abort").daemon(false).start(() -> {
            try {
                try {
                    unwinding.join(GRACE);
                } finally {
                    rank.abort(1, "left the block of MPI.start by an exception, which was caught outside it.", site);
                }
            } catch (InterruptedException | JobAbortedError _) {
                // The job has ended, and its ranks were threads of this process.
            }
        });
    }

    private static boolean throwsNext(StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            if (file == null) {
                return false;
            }
            for (MethodModel method : ClassFile.of().parse(file.readAllBytes()).methods()) {
                if (method.methodName().equalsString(frame.getMethodName())
                        && method.methodType().equalsString(frame.getDescriptor())) {
                    return codeOf(method)
                            .filter(code -> throwsAfterCall(code, frame.getByteCodeIndex()))
                            .isPresent();
                }
            }
            return false;
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException _) {
            return false; // The file is not the one that runs.
        }
    }

    private static Optional<ByteBuffer> codeOf(MethodModel method) {
        return method.findAttribute(Attributes.code()).map(code -> ByteBuffer.wrap(code.codeArray()));
    }

    /** Looks for the call, perhaps a jump, the loading of a local variable, and a throw. */
    private static boolean throwsAfterCall(ByteBuffer code, int call) {
        int at = call
                + (is(code, call, Opcode.INVOKEINTERFACE) ? Opcode.INVOKEINTERFACE : Opcode.INVOKEVIRTUAL)
                        .sizeIfFixed();
        if (is(code, at, Opcode.GOTO)) {
            at += code.getShort(at + 1);
        }
        int load = Byte.toUnsignedInt(code.get(at));
        if (load >= Opcode.ALOAD_0.bytecode() && load <= Opcode.ALOAD_3.bytecode()) {
            return is(code, at + 1, Opcode.ATHROW);
        }
        return is(code, at, Opcode.ALOAD) && is(code, at + Opcode.ALOAD.sizeIfFixed(), Opcode.ATHROW);
    }

    private static boolean is(ByteBuffer code, int index, Opcode opcode) {
        return Byte.toUnsignedInt(code.get(index)) == opcode.bytecode();
    }
}
