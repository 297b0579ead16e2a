package dev.verba.api.hook;

import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where MPI calls meet the tools. The build begins every {@link MpiCall} method with
 *
 * <pre>if (Hook.isWanted()) return Hook.intercept(thisMethod, operation, this, arguments);</pre>
 *
 * The tools are constants, so with none the compiler removes that line.
 */
public final class Hook {
    private static final List<Tool> TOOLS;
    private static final @Nullable String REFUSAL;

    static {
        List<Tool> tools = List.of();
        String refusal = null;
        try {
            tools = ToolParams.find(Params.load().get(ToolParams.TOOLS));
        } catch (ParamException | IllegalArgumentException e) {
            refusal = e.getMessage();
        }
        TOOLS = tools;
        REFUSAL = refusal;
    }

    private static final boolean HAS_TOOLS = !TOOLS.isEmpty();

    /** Bound while a thread is in a tool or in the library, whose own calls tools do not see. */
    private static final ScopedValue<Boolean> INSIDE = ScopedValue.newInstance();

    private Hook() {}

    /** Throws {@link ParamException} if the tools that were asked for could not be loaded. */
    public static void checkTools() {
        if (REFUSAL != null) {
            throw new ParamException(REFUSAL);
        }
    }

    public static boolean isWanted() {
        return HAS_TOOLS && !INSIDE.isBound();
    }

    public static @Nullable Object intercept(
            MethodHandle method, String operation, @Nullable Object target, @Nullable Object[] arguments) {
        Call call = new Call(TOOLS, method, operation, target, arguments);
        return ScopedValue.where(INSIDE, true).<@Nullable Object, RuntimeException>call(call::proceed);
    }
}
