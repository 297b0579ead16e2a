package dev.verba.tests.hook;

import java.nio.Buffer;
import java.util.Arrays;
import java.util.stream.Collectors;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;
import mpi.tool.Call;
import mpi.tool.Tool;

/** Prints each call as it comes and goes. */
public final class TracingTool implements Tool {
    @Override
    public String name() {
        return "tracing";
    }

    @Override
    public Object intercept(Call call) {
        String arguments = call.arguments().stream().map(TracingTool::show).collect(Collectors.joining(", "));
        String target = call.target() == null ? "" : " on " + show(call.target());
        System.out.println("> " + call.operation() + "(" + arguments + ")" + target);
        try {
            Object result = call.proceed();
            System.out.println("< " + show(result));
            return result;
        } catch (MPIException e) {
            System.out.println("< error class " + e.getErrorClass());
            throw e;
        }
    }

    private static String show(Object value) {
        return switch (value) {
            case null -> "null";
            case Number _, Boolean _ -> value.toString();
            case int[] array -> Arrays.toString(array);
            case Buffer _ -> "buffer";
            case Status status -> "tag " + status.getTag();
            case Object _ when value.equals(MPI.COMM_WORLD) -> "world";
            case Object _ when value.equals(MPI.INT) -> "INT";
            default -> value.getClass().getSimpleName();
        };
    }
}
