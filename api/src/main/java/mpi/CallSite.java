package mpi;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Objects;

/** Finds on the stack which MPI method the program called, so that no call pays for carrying its name. */
final class CallSite {
    private CallSite() {}

    /** {@return the name of the outermost of the library's methods at the top of this thread's stack} */
    static String methodName() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.takeWhile(CallSite::isOurs).reduce((_, outer) -> outer))
                .map(frame -> frame.getMethodName().equals("<init>")
                        ? "new " + frame.getDeclaringClass().getSimpleName()
                        : frame.getMethodName())
                .orElseThrow();
    }

    /**
     * {@return the program's method that has called the library and, for as long as they are closing something of their own,
     * its callers}
     */
    static List<StackFrame> closers() {
        List<StackFrame> callers = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.dropWhile(CallSite::isOurs).toList());
        long closing = callers.stream()
                .takeWhile(frame -> frame.getMethodName().startsWith("close"))
                .count();
        return callers.stream().limit(closing + 1).toList();
    }

    private static boolean isOurs(StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        return type.getPackageName().equals("mpi")
                && Objects.equals(type.getProtectionDomain(), CallSite.class.getProtectionDomain());
    }
}
