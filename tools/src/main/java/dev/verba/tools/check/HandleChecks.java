package dev.verba.tools.check;

import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import mpi.AllocatedMemory;
import mpi.Comm;
import mpi.Datatype;
import mpi.Group;
import mpi.Info;
import mpi.MPI;
import mpi.Prequest;
import mpi.UserFunction;
import mpi.tool.Call;
import org.jspecify.annotations.Nullable;

/** Follows the making, naming and freeing of one rank's handles, and the keys of its {@code Info} objects. */
final class HandleChecks {
    private static final Set<String> RELEASING = Set.of("MPI_File_close", "MPI_Comm_disconnect", "MPI_Free_mem");

    /** What they return need not be freed. */
    private static final Set<String> LENDING = Set.of(
            "MPI_Comm_get_parent",
            "MPI_Type_get_value_index",
            "MPI_Type_match_size",
            "MPI_Type_create_f90_real",
            "MPI_Type_create_f90_complex",
            "MPI_Type_create_f90_integer");

    /** Not in the mpiJava API, whose {@code Free} does nothing. Its jar has this API in another package. */
    private static final boolean HANDLES_ARE_FREED = Comm.class.getPackageName().equals("mpi");

    private final RankChecker checker;

    HandleChecks(RankChecker checker) {
        this.checker = checker;
    }

    void before(Call call) {
        if (call.operation().endsWith("_free") || RELEASING.contains(call.operation())) {
            Object handle =
                    call.target() != null ? call.target() : call.arguments().getFirst();
            if (handle != null) {
                checker.leaks.freed(checker.inspector.identityOf(handle));
            }
        }
    }

    void after(Call call, @Nullable Object result) {
        String kind = result == null ? null : kindOf(result, call.operation());
        if (result != null && kind != null && !LENDING.contains(call.operation())) {
            if (HANDLES_ARE_FREED) {
                checker.leaks.made(checker.inspector.identityOf(result), kind, CallLocation.of(call));
            }
            checker.scopes.made(result, CallLocation.of(call));
        }
        if (call.operation().equals("MPI_Comm_set_name") && call.arguments().getFirst() instanceof String name) {
            checker.scopes.name(call.target(), name);
        }
        for (Object argument : call.arguments()) {
            if (argument instanceof Info info) {
                checkKeys(info, call);
            } else if (argument instanceof Info[] infos) {
                Arrays.stream(infos).filter(Objects::nonNull).forEach(info -> checkKeys(info, call));
            }
        }
    }

    /** {@return null unless the result is a new handle} */
    @SuppressWarnings("ReferenceEquality") // The empty group is a constant.
    private @Nullable String kindOf(Object result, String operation) {
        return switch (result) {
            case Comm comm -> comm.isNull() ? null : "communicator";
            case Datatype type -> type.isNull() || !operation.startsWith("MPI_Type_") ? null : "datatype";
            case Group group -> group.isNull() || group == MPI.GROUP_EMPTY ? null : "group";
            case Info _ -> "Info object";
            case UserFunction _ -> "operation";
            case Prequest _ -> "persistent request";
            case AllocatedMemory _ -> "allocation";
            default ->
                operation.equals("MPI_File_open") || operation.startsWith("MPI_Win_")
                        ? checker.inspector.membersOf(result) == null ? null : Scopes.kindOf(result)
                        : null;
        };
    }

    private void checkKeys(Info info, Call call) {
        for (int i = 0; !info.isNull() && i < info.size(); i++) {
            String key = info.getKey(i);
            checker.findings.give(
                    checker.inspector.isUnderstood(info, key)
                            ? new Note.Understood(key)
                            : new Note.Warning(
                                    "nothing understood the Info key \"" + key + "\", given to " + CallLocation.of(call)
                                            + ".",
                                    key));
        }
    }
}
