package mpi;

import dev.verba.api.hook.Hook;
import dev.verba.api.hook.HookedMethod;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.Objects;

/** Finds on the stack which MPI method the program called, so that no call pays for carrying its name. */
final class CallSite {
    private CallSite() {}

    /** {@return the name of the outermost of the library's methods at the top of this thread's stack} */
    static String methodName() {
        StackFrame frame = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> outermost(frames.iterator()));
        return frame.getMethodName().equals("<init>")
                ? "new " + frame.getDeclaringClass().getSimpleName()
                : frame.getMethodName();
    }

    /** Tools that pass a call on have their frames among the library's, from the hooked method out to the gate. */
    private static StackFrame outermost(Iterator<StackFrame> frames) {
        StackFrame outermost = frames.next();
        boolean inTools = false;
        while (frames.hasNext()) {
            StackFrame frame = frames.next();
            if (inTools) {
                inTools = frame.getDeclaringClass().getNestHost() != ToolGate.class;
            } else if (isOurs(frame)) {
                outermost = frame;
            } else if (Hook.hasTools() && frame.getDeclaringClass() == HookedMethod.class) {
                inTools = true;
            } else {
                break;
            }
        }
        return outermost;
    }

    private static boolean isOurs(StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        // The two differ in the jar of the mpiJava API, which takes the name for itself.
        return (type.getPackageName().equals("mpi") || type.getPackageName().equals(CallSite.class.getPackageName()))
                && Objects.equals(type.getProtectionDomain(), CallSite.class.getProtectionDomain());
    }
}
