package dev.verba.tools;

import mpi.MPI;
import mpi.Status;
import mpi.tool.Call;
import mpi.tool.Communication;
import mpi.tool.Transfer;
import org.jspecify.annotations.Nullable;

/** What the built-in tools all read from a call. */
public final class Calls {
    /** The standard's level of {@code MPI_Pcontrol} that stops a tool. */
    private static final int OFF = 0;

    /** That which asks it to flush. Any other level starts it. */
    public static final int FLUSH = 2;

    private Calls() {}

    /** {@return whether a tool records after this call of {@code MPI_Pcontrol}} */
    public static boolean recordsAfter(Call control, boolean before) {
        int level = controlLevel(control);
        return level == FLUSH ? before : level != OFF;
    }

    public static int controlLevel(Call control) {
        return control.argument("level") instanceof Integer level ? level : FLUSH;
    }

    /** {@return whether it was a test or a probe that found nothing, of which a loop can make millions} */
    public static boolean foundNothing(String operation, @Nullable Object result) {
        return switch (operation) {
            case "MPI_Test",
                    "MPI_Testall",
                    "MPI_Testany",
                    "MPI_Testsome",
                    "MPI_Iprobe",
                    "MPI_Improbe",
                    "MPI_Win_test",
                    "MPI_Parrived",
                    "MPI_Request_get_status",
                    "MPI_Request_get_status_all",
                    "MPI_Request_get_status_any",
                    "MPI_Request_get_status_some" -> isEmpty(result);
            default -> false;
        };
    }

    private static boolean isEmpty(@Nullable Object result) {
        return switch (result) {
            case null -> true;
            case Boolean found -> !found;
            case Integer index -> index == MPI.UNDEFINED;
            case int[] indexes -> indexes.length == 0;
            case Status[] statuses -> statuses.length == 0;
            default -> false;
        };
    }

    public static long sentBytes(Communication what) {
        Transfer sent = what.sent();
        return sent == null ? 0 : sent.bytes();
    }

    /** {@return the bytes that really came} A message or a read may be shorter than its buffer, as its status says. */
    public static long receivedBytes(Communication what, @Nullable Object status) {
        Transfer received = what.received();
        if (received == null || what.kind() == Communication.Kind.PROBE) {
            return 0;
        }
        boolean mayBeShort = what.kind() == Communication.Kind.MESSAGE || what.kind() == Communication.Kind.FILE;
        return mayBeShort && status instanceof Status known ? known.getLongCount(MPI.BYTE) : received.bytes();
    }
}
