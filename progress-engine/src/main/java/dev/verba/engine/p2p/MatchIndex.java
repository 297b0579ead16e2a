package dev.verba.engine.p2p;

import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * First-in, first-out queues, one for each (context, source, tag), in a hash table. Adding, finding and removing take
 * constant time and allocate nothing, because items bring their own entries.
 */
final class MatchIndex<T> {
    /** One item's place in one queue. The queue is a ring, and its oldest entry stands for it in the table. */
    static final class Entry<T> {
        final T item;
        long context;
        int source;
        int tag;
        private Entry<T> older = this;
        private Entry<T> newer = this;
        private @Nullable Entry<T> nextInSlot;

        Entry(T item) {
            this.item = item;
        }

        private boolean hasKey(long context, int source, int tag) {
            return this.tag == tag && this.source == source && this.context == context;
        }
    }

    static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private static final int FIRST_SLOTS = 64;

    /** A larger table is let go of when it is empty. */
    private static final int KEPT_SLOTS = 1 << 14;

    private @Nullable Entry<T>[] slots = newSlots(FIRST_SLOTS);
    private int queues;

    boolean isEmpty() {
        return queues == 0;
    }

    /** {@return the oldest entry with exactly this key} */
    @Nullable
    Entry<T> first(long context, int source, int tag) {
        Entry<T> head = slots[slot(context, source, tag)];
        while (head != null && !head.hasKey(context, source, tag)) {
            head = head.nextInSlot;
        }
        return head;
    }

    /** {@return the entry after this one in the queue that starts at {@code first}} */
    private @Nullable Entry<T> next(Entry<T> first, Entry<T> entry) {
        return isSame(entry.newer, first) ? null : entry.newer;
    }

    void add(Entry<T> entry, long context, int source, int tag) {
        entry.context = context;
        entry.source = source;
        entry.tag = tag;
        Entry<T> head = first(context, source, tag);
        if (head != null) {
            entry.older = head.older;
            entry.newer = head;
            head.older.newer = entry;
            head.older = entry;
            return;
        }
        insertHead(entry);
        if (++queues > slots.length) {
            grow();
        }
    }

    void remove(Entry<T> entry) {
        int slot = slot(entry.context, entry.source, entry.tag);
        Entry<T> before = null;
        Entry<T> head = Objects.requireNonNull(slots[slot]);
        while (!head.hasKey(entry.context, entry.source, entry.tag)) {
            before = head;
            head = Objects.requireNonNull(head.nextInSlot);
        }
        Entry<T> newer = entry.newer;
        boolean alone = isSame(newer, entry);
        if (isSame(head, entry)) {
            Entry<T> replacement = entry.nextInSlot;
            entry.nextInSlot = null;
            if (alone) {
                queues--;
            } else {
                newer.nextInSlot = replacement;
                replacement = newer;
            }
            if (before == null) {
                slots[slot] = replacement;
            } else {
                before.nextInSlot = replacement;
            }
        }
        if (!alone) {
            newer.older = entry.older;
            entry.older.newer = newer;
            entry.older = entry;
            entry.newer = entry;
        } else if (queues == 0 && slots.length > KEPT_SLOTS) {
            slots = newSlots(FIRST_SLOTS);
        }
    }

    /** Visits every entry, in no particular order. */
    void forEach(Consumer<Entry<T>> action) {
        for (Entry<T> firstInSlot : slots) {
            for (Entry<T> head = firstInSlot; head != null; head = head.nextInSlot) {
                for (Entry<T> entry = head; entry != null; entry = next(head, entry)) {
                    action.accept(entry);
                }
            }
        }
    }

    private void insertHead(Entry<T> head) {
        int slot = slot(head.context, head.source, head.tag);
        head.nextInSlot = slots[slot];
        slots[slot] = head;
    }

    private void grow() {
        @Nullable Entry<T>[] old = slots;
        slots = newSlots(2 * old.length);
        for (Entry<T> firstInSlot : old) {
            Entry<T> head = firstInSlot;
            while (head != null) {
                Entry<T> next = head.nextInSlot;
                insertHead(head);
                head = next;
            }
        }
    }

    private int slot(long context, int source, int tag) {
        long key = context * 0xD6E8FEB86659FD93L + ((long) source << 32) + tag;
        return (int) ((key * GOLDEN_RATIO) >>> (Long.SIZE - Integer.numberOfTrailingZeros(slots.length)));
    }

    private static boolean isSame(Entry<?> one, Entry<?> other) {
        return one == other;
    }

    @SuppressWarnings("unchecked")
    private static <T> @Nullable Entry<T>[] newSlots(int count) {
        return (@Nullable Entry<T>[]) new Entry<?>[count];
    }
}
