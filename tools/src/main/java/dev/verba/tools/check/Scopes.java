package dev.verba.tools.check;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.WeakHashMap;
import mpi.Comm;
import mpi.File;
import mpi.MPI;
import mpi.tool.Inspector;
import org.jspecify.annotations.Nullable;

/** One rank's scopes. Safe for any thread. */
final class Scopes {
    /** So many outlive their handles, since others may wait for a call that this rank has left out. */
    private static final int MAX_DROPPED = 1024;

    private final StateLock lock;
    private final Inspector inspector;
    private final Map<Object, Scope> byHandle = new WeakHashMap<>();
    private final Map<Long, Scope> remembered = new HashMap<>();

    Scopes(StateLock lock, Inspector inspector) {
        this.lock = lock;
        this.inspector = inspector;
    }

    /** {@return null if that is no valid communicator, window or file} */
    @Nullable
    Scope of(@Nullable Object handle) {
        if (handle == null) {
            return null;
        }
        Object identity = inspector.identityOf(handle);
        synchronized (lock) {
            Scope scope = byHandle.get(identity);
            Inspector.Members members = scope == null ? inspector.membersOf(handle) : null;
            if (members != null) {
                scope = new Scope(members, firstName(handle));
                add(identity, scope);
            }
            return scope;
        }
    }

    @SuppressWarnings("ReferenceEquality") // They are constants.
    private static String firstName(Object handle) {
        if (handle == MPI.COMM_WORLD || handle == MPI.COMM_SELF) {
            return handle == MPI.COMM_WORLD ? "MPI_COMM_WORLD" : "MPI_COMM_SELF";
        }
        return "a " + kindOf(handle);
    }

    /** Names what a call has made, if that is a communicator, a window or a file. */
    void made(Object result, CallLocation site) {
        name(result, "the " + kindOf(result) + " of " + site);
    }

    void name(@Nullable Object handle, String name) {
        Scope scope = of(handle);
        if (scope != null && !name.isBlank()) {
            scope.name = name;
        }
    }

    /** Keeps a scope for as long as its owner is reachable. */
    void add(Object owner, Scope scope) {
        synchronized (lock) {
            byHandle.put(owner, scope);
            remembered.put(scope.id, scope);
            if (remembered.size() > 2 * byHandle.size() + MAX_DROPPED) {
                remembered.values().retainAll(new HashSet<>(byHandle.values()));
            }
        }
    }

    /** The state lock is held. */
    Map<Long, Long> collectivesEntered() {
        Map<Long, Long> entered = new HashMap<>();
        remembered.forEach((id, scope) -> entered.put(id, scope.collectivesEntered));
        return entered;
    }

    static String kindOf(Object handle) {
        return handle instanceof Comm ? "communicator" : handle instanceof File ? "file" : "window";
    }
}
