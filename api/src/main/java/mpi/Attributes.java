package mpi;

import dev.verba.engine.error.Mistake;
import dev.verba.engine.serial.ObjectException;
import dev.verba.engine.serial.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of one handle. Any thread may call it, outside the engine's lock, since it runs the program's callbacks.
 * A predefined handle that several ranks of one JVM share keeps each rank's attributes apart.
 */
final class Attributes<H> {
    private record Key(LocalRank rank, int keyval) {}

    private record Attribute<H>(Key key, Keyvals.Keyval<H> callbacks, Snapshot value) {}

    private final Class<H> kind;

    /** In the order of setting. Made on first use, as most handles have none. */
    private @Nullable SequencedMap<Key, Attribute<H>> entries;

    Attributes(Class<H> kind) {
        this.kind = kind;
    }

    synchronized boolean wereEverSet() {
        return entries != null;
    }

    void set(LocalRank rank, H handle, int keyval, @Nullable Object value) {
        Key key = new Key(rank, keyval);
        Attribute<H> old = find(key);
        Attribute<H> attribute = new Attribute<>(
                key, old != null ? old.callbacks : rank.keyvals.find(kind, keyval), copying(() -> Snapshot.of(value)));
        if (old != null) {
            delete(handle, old);
        }
        put(attribute);
    }

    /** {@return a fresh copy of the value, or null if it is not set} */
    @Nullable
    Object get(LocalRank rank, int keyval) {
        Attribute<H> attribute = find(new Key(rank, keyval));
        if (attribute == null) {
            rank.keyvals.find(kind, keyval);
            return null;
        }
        return copying(attribute.value::restore);
    }

    void delete(LocalRank rank, H handle, int keyval) {
        Attribute<H> attribute = find(new Key(rank, keyval));
        if (attribute == null) {
            rank.keyvals.find(kind, keyval);
            throw new Mistake(MPI.ERR_OTHER, "No attribute is set for the keyval " + keyval + ". Check with getAttr.");
        }
        delete(handle, attribute);
    }

    /** Deletes them all, the latest first, for a handle that is being freed. */
    void clear(LocalRank rank, H handle) {
        for (Attribute<H> attribute : all(rank).reversed()) {
            // An earlier callback may have deleted it.
            if (find(attribute.key) != null) {
                delete(handle, attribute);
            }
        }
    }

    /** Gives a duplicate of the handle its attributes. */
    void copyTo(LocalRank rank, H original, Attributes<H> duplicate) {
        for (Attribute<H> attribute : all(rank)) {
            AttributeCopier<H> copier = attribute.callbacks.copier();
            if (copier == null) {
                duplicate.put(attribute);
                continue;
            }
            Object copy;
            try {
                copy = copier.copy(original, attribute.key.keyval, copying(attribute.value::restore));
            } catch (RuntimeException e) {
                throw callbackFailed("copier", attribute.key, e);
            }
            if (copy != null) {
                duplicate.put(new Attribute<>(attribute.key, attribute.callbacks, copying(() -> Snapshot.of(copy))));
            }
        }
    }

    private void delete(H handle, Attribute<H> attribute) {
        AttributeDeleter<H> deleter = attribute.callbacks.deleter();
        if (deleter != null) {
            try {
                deleter.delete(handle, attribute.key.keyval, copying(attribute.value::restore));
            } catch (RuntimeException e) {
                throw callbackFailed("deleter", attribute.key, e);
            }
        }
        synchronized (this) {
            if (entries != null) {
                entries.remove(attribute.key);
            }
        }
    }

    private static Mistake callbackFailed(String callback, Key key, RuntimeException cause) {
        return new Mistake(
                MPI.ERR_OTHER, "The " + callback + " of the keyval " + key.keyval + " threw " + cause, cause);
    }

    private synchronized @Nullable Attribute<H> find(Key key) {
        return entries == null ? null : entries.get(key);
    }

    private synchronized void put(Attribute<H> attribute) {
        if (entries == null) {
            entries = new LinkedHashMap<>();
        }
        entries.put(attribute.key, attribute);
    }

    private synchronized List<Attribute<H>> all(LocalRank rank) {
        List<Attribute<H>> all = new ArrayList<>();
        if (entries != null) {
            for (Map.Entry<Key, Attribute<H>> entry : entries.entrySet()) {
                if (entry.getKey().rank.equals(rank)) {
                    all.add(entry.getValue());
                }
            }
        }
        return all;
    }

    /** As in Open MPI's bindings, a value that cannot be serialised is thrown at the caller whatever the error handler. */
    private static <T extends @Nullable Object> T copying(Supplier<T> step) {
        try {
            return step.get();
        } catch (ObjectException e) {
            throw Errhandler.RETURN.raise(
                    LocalRank.current(), null, new Mistake(MPI.ERR_ARG, e.getMessage(), e.getCause()));
        }
    }
}
