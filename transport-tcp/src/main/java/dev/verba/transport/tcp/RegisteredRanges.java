package dev.verba.transport.tcp;

import dev.verba.engine.memory.Registration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The user memory registered with one link. A key is never used twice, so a stale one names nothing. */
final class RegisteredRanges {
    private final Map<Long, Range> writable = new HashMap<>();
    private long lastKey;

    final class Range implements Registration {
        private final long key = ++lastKey;
        private final long address;
        private final long bytes;
        private boolean released;

        private Range(long address, long bytes) {
            this.address = address;
            this.bytes = bytes;
        }

        @Override
        public long key() {
            return key;
        }

        @Override
        public void release() {
            released = true;
            writable.remove(key);
        }

        boolean isUsable() {
            return !released;
        }

        private boolean covers(long from, int length) {
            return from >= address && length <= bytes && from - address <= bytes - length;
        }
    }

    Range register(long address, long bytes, boolean mayBeWritten) {
        Range range = new Range(address, bytes);
        if (mayBeWritten) {
            writable.put(range.key, range);
        }
        return range;
    }

    /** {@return the range that allows the peer this write, or null if none does} */
    @Nullable
    Range allowing(long key, long address, int bytes) {
        Range range = writable.get(key);
        return range != null && range.isUsable() && range.covers(address, bytes) ? range : null;
    }
}
