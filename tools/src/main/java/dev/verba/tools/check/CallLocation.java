package dev.verba.tools.check;

import java.util.Arrays;
import java.util.stream.Collectors;
import mpi.tool.Call;
import org.jspecify.annotations.Nullable;

/** An operation, and the line of the program that called it. */
record CallLocation(String operation, @Nullable StackTraceElement frame) {
    private static final int MAX_CALLERS = 2;

    static CallLocation of(Call call) {
        return new CallLocation(call.operation(), call.callSite());
    }

    /** {@return this, and the next few callers on the stack of the thread that is in the call} */
    String withCallers(Thread thread) {
        return this
                + Arrays.stream(thread.getStackTrace())
                        .dropWhile(other -> !isSameLine(other))
                        .skip(1)
                        .takeWhile(other -> !other.getClassName().matches("(java|jdk|mpi|dev\\.verba\\.engine)\\..*"))
                        .limit(MAX_CALLERS)
                        .map(other -> ", called from " + placeOf(other))
                        .collect(Collectors.joining());
    }

    private boolean isSameLine(StackTraceElement other) {
        return frame != null
                && frame.getLineNumber() == other.getLineNumber()
                && frame.getMethodName().equals(other.getMethodName())
                && frame.getClassName().equals(other.getClassName());
    }

    private static String placeOf(StackTraceElement frame) {
        return frame.getFileName() == null || frame.getLineNumber() < 0
                ? frame.getClassName() + "." + frame.getMethodName()
                : frame.getFileName() + ":" + frame.getLineNumber();
    }

    @Override
    public String toString() {
        return frame == null ? operation : operation + " at " + placeOf(frame);
    }
}
