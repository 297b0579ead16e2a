package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Hints, as pairs of strings. It keeps every key and value as given, in the order in which the keys were first set;
 * whatever takes an {@code Info} picks the keys it knows. Any thread may use it, also before Init and after Finalize.
 */
@SuppressWarnings("AvoidCommonTypeNames") // The standard names it.
public final class Info implements Freeable, Cloneable {
    private static final int MAX_KEY_CHARS = 1 << 12;
    private static final int MAX_VALUE_CHARS = 1 << 20;
    private static final int MAX_KEYS = 1 << 16;

    /** Guarded by its own monitor. */
    static final class Pairs {
        private final List<String> keys = new ArrayList<>();
        private final Map<String, String> values = new HashMap<>();

        /** The keys that the library has looked for. */
        private final Set<String> sought = new HashSet<>();

        void put(String key, String value) {
            if (values.put(key, value) == null) {
                keys.add(key);
            }
        }

        private Pairs copy() {
            Pairs copy = new Pairs();
            copy.keys.addAll(keys);
            copy.values.putAll(values);
            return copy;
        }
    }

    private final boolean environment;
    private volatile @Nullable Pairs pairs;

    /** An empty one, by {@code MPI_Info_create}. */
    public Info() throws MPIException {
        this(create().pairs, false);
    }

    private Info(@Nullable Pairs pairs, boolean environment) {
        this.pairs = pairs;
        this.environment = environment;
    }

    static Info of(Pairs pairs) {
        return new Info(pairs, false);
    }

    static Info environment() {
        return new Info(null, true);
    }

    static Info none() {
        return new Info(null, false);
    }

    /** {@return an empty one} */
    @MpiCall("MPI_Info_create")
    public static Info create() throws MPIException {
        return of(new Pairs());
    }

    /** {@return a new one with what {@link MPI#INFO_ENV} says at first, as far as that is known yet} */
    @MpiCall("MPI_Info_create_env")
    public static Info createEnv() throws MPIException {
        return of(LaunchFacts.of(RankSlot.current().rank()));
    }

    /** {@return a key's value in an argument, which may be null or {@link MPI#INFO_NULL}} */
    static @Nullable String valueIn(@Nullable Info info, String key) {
        Pairs current = info == null ? null : info.pairs();
        if (current == null) {
            return null;
        }
        synchronized (current) {
            current.sought.add(key);
            return current.values.get(key);
        }
    }

    /** Sets a key in an argument, unless that is null or predefined. */
    static void answerIn(@Nullable Info info, String key, String value) {
        Pairs current = info == null ? null : info.pairs;
        if (current != null) {
            synchronized (current) {
                current.sought.add(key);
                current.put(key, value);
            }
        }
    }

    boolean isUnderstood(String key) {
        Pairs current = pairs();
        if (current == null) {
            return false;
        }
        synchronized (current) {
            return current.sought.contains(key);
        }
    }

    @Nullable
    Pairs pairs() {
        if (!environment) {
            return pairs;
        }
        LocalRank rank = RankSlot.current().rank();
        return rank == null ? LaunchFacts.of(null) : rank.launchFacts();
    }

    private <T extends @Nullable Object> T use(Function<Pairs, T> operation) {
        try {
            Pairs current = pairs();
            if (current == null) {
                throw new Mistake(
                        MPI.ERR_INFO, "The Info is MPI.INFO_NULL or has been freed. Make one with new Info().");
            }
            synchronized (current) {
                return operation.apply(current);
            }
        } catch (RuntimeException e) {
            throw LocalRank.raiseAtAnyTime(e);
        }
    }

    /** Adds a pair, or changes a key's value and keeps its place. The limits are 4,096 and 1,048,576 characters. */
    @MpiCall("MPI_Info_set")
    public void set(String key, String value) throws MPIException {
        use(all -> {
            requireText(key, "key", MAX_KEY_CHARS, MPI.ERR_INFO_KEY);
            requireText(value, "value", MAX_VALUE_CHARS, MPI.ERR_INFO_VALUE);
            if (all.keys.size() == MAX_KEYS && !all.values.containsKey(key)) {
                throw new Mistake(MPI.ERR_INFO, "The Info has " + MAX_KEYS + " keys, which is the limit. Delete some.");
            }
            all.put(key, value);
            return all;
        });
    }

    private static void requireText(String text, String name, int limit, int errorClass) {
        if (Mistake.requireGiven(text, errorClass, name).length() > limit) {
            throw new Mistake(
                    errorClass, "The " + name + " has " + text.length() + " characters. Use at most " + limit + ".");
        }
    }

    /** {@return the key's value, or null if it is not set} */
    @MpiCall("MPI_Info_get")
    public @Nullable String get(String key) throws MPIException {
        return this.<@Nullable String>use(all -> all.values.get(Mistake.requireGiven(key, MPI.ERR_INFO_KEY, "key")));
    }

    /** Removes a key, which must be set. */
    @MpiCall("MPI_Info_delete")
    public void delete(String key) throws MPIException {
        use(all -> {
            if (all.values.remove(Mistake.requireGiven(key, MPI.ERR_INFO_KEY, "key")) == null) {
                throw new Mistake(MPI.ERR_INFO_NOKEY, "The key \"" + key + "\" is not set. Check with get first.");
            }
            return all.keys.remove(key);
        });
    }

    /** {@return the number of keys} */
    @MpiCall("MPI_Info_get_nkeys")
    public int size() throws MPIException {
        return use(all -> all.keys.size());
    }

    /** {@return the key in that place, counted from 0} */
    @MpiCall("MPI_Info_get_nthkey")
    public String getKey(int i) throws MPIException {
        return use(all -> {
            if (i < 0 || i >= all.keys.size()) {
                throw new Mistake(
                        i < 0 ? MPI.ERR_ARG : MPI.ERR_INFO_KEY,
                        "The index is " + i + ", but the size is " + all.keys.size()
                                + ". Count from 0 and below that.");
            }
            return all.keys.get(i);
        });
    }

    /** The same as {@link #dup}. */
    @Override
    public Info clone() {
        return dup();
    }

    /** {@return a copy with the same pairs in the same order} */
    @MpiCall("MPI_Info_dup")
    public Info dup() throws MPIException {
        return of(use(Pairs::copy));
    }

    @Override
    @MpiCall("MPI_Info_free")
    public void free() throws MPIException {
        use(all -> {
            if (environment) {
                throw new Mistake(MPI.ERR_INFO, "MPI.INFO_ENV cannot be freed. Free only an Info that you made.");
            }
            pairs = null;
            return all;
        });
    }

    /** Calls {@code MPI_Info_free}, unless it is null or {@link MPI#INFO_ENV}. */
    @Override
    public void close() throws MPIException {
        if (!environment) {
            Freeable.super.close();
        }
    }

    /** {@return whether it is {@link MPI#INFO_NULL} or has been freed} */
    @Override
    public boolean isNull() {
        return !environment && pairs == null;
    }
}
