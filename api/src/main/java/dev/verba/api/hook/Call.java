package dev.verba.api.hook;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of {@code mpi.tool.Call} that this package's {@link Tool} sees. */
public abstract class Call {
    protected Call() {}

    public abstract String operation();

    public abstract @Nullable Object target();

    public abstract List<@Nullable Object> arguments();

    public abstract @Nullable Object proceed();
}
