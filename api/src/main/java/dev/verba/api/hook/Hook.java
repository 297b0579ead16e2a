package dev.verba.api.hook;

import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.Interposer;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether tools see a call. The build begins every {@link MpiCall} method with
 *
 * <pre>if (Hook.isWanted()) return ToolGate.intercept(thisMethod, this, arguments);</pre>
 *
 * The choice of tools is a constant of the JVM, so with none the compiler removes that line.
 */
public final class Hook {
    private static final String TOOLS = readTools();
    private static final boolean HAS_TOOLS = !TOOLS.isBlank();

    private Hook() {}

    private static String readTools() {
        try {
            return Params.load().get(ToolParams.TOOLS);
        } catch (ParamException e) {
            return ""; // Init reads them again and reports the fault, when there is a job to end.
        }
    }

    /** {@return the tools' names, as the user gave them} */
    public static String toolNames() {
        return TOOLS;
    }

    public static boolean hasTools() {
        return HAS_TOOLS;
    }

    public static boolean isWanted() {
        return HAS_TOOLS && ThreadState.current().isInProgram();
    }

    /** {@return whether the program itself is calling a method that is {@link MadeOfCalls}} */
    public static boolean isEnclosing() {
        return isWanted() && ThreadState.current().enclosing() == null;
    }

    /** {@return what a tool wants to follow the operation that this thread's call is starting, or null} */
    public static @Nullable Interposer escort() {
        return HAS_TOOLS ? ThreadState.current().escort() : null;
    }

    /** Leaves nothing in the calling thread, which goes back to a host, unless it is inside a call. */
    public static void forgetThread() {
        if (HAS_TOOLS) {
            ThreadState.forgetIfIdle();
        }
    }

    /** Keeps all later calls of this thread from the tools, since it is the library's or a tool's own. */
    public static void hideThread() {
        if (HAS_TOOLS) {
            ThreadState.current().setInProgram(false);
        }
    }
}
