package dev.verba.api.builtin.profile;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** One operation at one line of the program. */
record Site(String operation, String place) implements Serializable {
    static Site of(String operation, @Nullable StackTraceElement frame) {
        if (frame == null) {
            return new Site(operation, "(the library)");
        }
        String line =
                frame.getFileName() == null ? "Unknown Source" : frame.getFileName() + ":" + frame.getLineNumber();
        return new Site(operation, frame.getClassName() + "." + frame.getMethodName() + "(" + line + ")");
    }
}
