package dev.verba.datatype.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The library's hold on memory that the program can free by closing an arena. Nothing can keep an arena open, so each kind
 * has its rule. Confined memory is safe while its owner is inside the library, since only the owner can close it. Shared
 * memory is safe in the JDK's own accesses, through {@link #checked}, and up to a {@link #beforeFree} action.
 */
public final class Lease {
    // Memory in these scopes lasts as long as it is reachable.
    private static final Class<?> HEAP =
            MemorySegment.ofArray(new byte[0]).scope().getClass();
    private static final Class<?> GLOBAL = Arena.global().scope().getClass();
    private static final Class<?> AUTOMATIC = Arena.ofAuto().scope().getClass();

    private final MemorySegment.Scope scope;
    private final MemorySegment checked;
    private final @Nullable Thread owner;

    private Lease(MemorySegment memory) {
        scope = memory.scope();
        owner = memory.isAccessibleBy(Stranger.THREAD) ? null : Thread.currentThread();
        checked = owner == null ? widen(memory) : memory;
    }

    private static MemorySegment widen(MemorySegment memory) {
        try {
            return attach(memory.scope(), null);
        } catch (IllegalStateException closed) {
            return memory;
        }
    }

    public static boolean isCloseable(MemorySegment.Scope scope) {
        Class<?> kind = scope.getClass();
        return kind != HEAP && kind != GLOBAL && kind != AUTOMATIC;
    }

    /**
     * {@return a lease on closeable memory} That of another thread's confined memory is not {@link #isUsableHere}.
     *
     * @param recent used again if it is for the same arena
     */
    public static Lease on(MemorySegment memory, @Nullable Lease recent) {
        return recent != null && recent.scope.equals(memory.scope()) && (recent.owner == null || recent.isOwnedHere())
                ? recent
                : new Lease(memory);
    }

    private boolean isOwnedHere() {
        return Thread.currentThread().equals(owner);
    }

    public MemorySegment.Scope scope() {
        return scope;
    }

    public boolean isAlive() {
        return scope.isAlive();
    }

    /** {@return whether the JDK lets the calling thread use the memory} */
    public boolean isUsableHere() {
        return checked.isAccessibleBy(Thread.currentThread());
    }

    /** {@return the only thread that can close the arena, or null if any can} */
    public @Nullable Thread owner() {
        return owner;
    }

    /** {@return all of memory, by address, under the checks of a shared arena that is open} */
    public MemorySegment checked() {
        return checked;
    }

    /**
     * Has the thread that closes a shared arena run the action before it frees anything that has been allocated so far.
     * The arena keeps the action until then.
     *
     * @return false if that cannot be arranged
     */
    public boolean beforeFree(Runnable action) {
        if (owner != null || !CleanUpOrder.NEWEST_FIRST) {
            return false;
        }
        try {
            attach(scope, action);
            return true;
        } catch (IllegalStateException closed) {
            return false;
        }
    }

    @SuppressWarnings("restricted")
    private static MemorySegment attach(MemorySegment.Scope scope, @Nullable Runnable cleanUp) {
        return NativeMemory.ALL.reinterpret(new ScopeOnly(scope), cleanUp == null ? null : _ -> cleanUp.run());
    }

    /** A segment tells its scope but not its arena. */
    private record ScopeOnly(MemorySegment.Scope scope) implements Arena {
        @Override
        public MemorySegment allocate(long byteSize, long byteAlignment) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void close() {
            throw new UnsupportedOperationException();
        }
    }

    private static final class Stranger {
        static final Thread THREAD = new Thread(null, null, "verba-stranger", 0, false);
    }

    /** The JDK does not promise an order, and confined arenas do use another. So it is tried, once. */
    private static final class CleanUpOrder {
        static final boolean NEWEST_FIRST = isNewestFirst();

        private static boolean isNewestFirst() {
            List<Integer> order = new ArrayList<>();
            try (Arena arena = Arena.ofShared()) {
                for (int age : List.of(2, 1, 0)) {
                    attach(arena.scope(), () -> order.add(age));
                }
            }
            return order.equals(List.of(0, 1, 2));
        }
    }
}
