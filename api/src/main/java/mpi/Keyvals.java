package mpi;

import dev.verba.engine.error.Mistake;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One rank's attribute keys, for every kind of handle. A number is never used twice. */
final class Keyvals {
    /** Lower numbers are left to the predefined keys. */
    private static final int FIRST = 32;

    /** With no copier, a duplicate gets the same value. */
    record Keyval<H>(
            Class<H> kind,
            @Nullable AttributeCopier<H> copier,
            @Nullable AttributeDeleter<H> deleter) {}

    private final Map<Integer, Keyval<?>> inUse = new HashMap<>();
    private int next = FIRST;

    synchronized <H> int create(
            Class<H> kind, @Nullable AttributeCopier<H> copier, @Nullable AttributeDeleter<H> deleter) {
        if (next == Integer.MAX_VALUE) {
            throw new Mistake(
                    MPI.ERR_OTHER, "This rank has made " + (next - FIRST) + " keyvals, the limit. Reuse them.");
        }
        inUse.put(next, new Keyval<>(kind, copier, deleter));
        return next++;
    }

    /** Attributes that are set keep working. */
    synchronized void free(Class<?> kind, int keyval) {
        find(kind, keyval);
        inUse.remove(keyval);
    }

    @SuppressWarnings("unchecked") // The kind is compared.
    synchronized <H> Keyval<H> find(Class<H> kind, int keyval) {
        Keyval<?> found = inUse.get(keyval);
        if (found == null || !found.kind().equals(kind)) {
            throw new Mistake(
                    MPI.ERR_KEYVAL,
                    "The keyval " + keyval + " is invalid, predefined, freed, or not one for a " + kind.getSimpleName()
                            + ". Use one from " + kind.getSimpleName() + ".createKeyval.");
        }
        return (Keyval<H>) found;
    }
}
