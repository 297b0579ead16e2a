package dev.verba.transport.rdma;

import dev.verba.engine.memory.Registration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The ranges that are in use for direct transfers, each registered with one card or several. A link's <i>rails</i> are the one
 * or two cards that it was made with, and a key on that link is their two rkeys, the first in the low half.
 */
final class Regions {
    private final int cards;
    private final List<Range> inUse = new ArrayList<>();
    private final ArrayDeque<Range> spare = new ArrayDeque<>();

    Regions(List<Card> cards) {
        this.cards = cards.size();
    }

    static int rkey(long key, int rail) {
        return (int) (key >>> (Integer.SIZE * rail));
    }

    /** {@return a range that no card has yet} Its own key is that of a link with these rails. */
    Range begin(long address, long bytes, boolean writable, Card[] rails) {
        Range range = spare.isEmpty() ? new Range(rails) : spare.removeLast();
        range.address = address;
        range.bytes = bytes;
        range.writable = writable;
        range.ownRails = rails;
        range.place = inUse.size();
        inUse.add(range);
        return range;
    }

    /** {@return whether a card among the rails would allow the access} */
    boolean permits(Card[] rails, long key, long address, long bytes, boolean writing) {
        for (Range range : inUse) {
            boolean fits = address >= range.address && bytes >= 0 && address - range.address <= range.bytes - bytes;
            for (int rail = 0; fits && (range.writable || !writing) && rail < rails.length; rail++) {
                Registration part = range.parts[rails[rail].index()];
                if (part != null && (int) part.key() == rkey(key, rail)) {
                    return true;
                }
            }
        }
        return false;
    }

    final class Range implements Registration {
        private static final int RELEASED = -1;

        private final @Nullable Registration[] parts = new Registration[cards];
        private Card[] ownRails;
        private long address;
        private long bytes;
        private boolean writable;
        private int place;

        private Range(Card[] rails) {
            ownRails = rails;
        }

        /** {@return false, having released it all, if the card refused} */
        boolean add(Card card, @Nullable Registration part) {
            parts[card.index()] = part;
            if (part == null) {
                release();
            }
            return part != null;
        }

        int localKey(Card card) {
            return RegistrationCache.localKey(Objects.requireNonNull(parts[card.index()]));
        }

        long keyOn(Card[] rails) {
            long key = 0;
            for (int rail = 0; rail < rails.length; rail++) {
                Registration part = parts[rails[rail].index()];
                key |= part == null ? 0 : part.key() << (Integer.SIZE * rail);
            }
            return key;
        }

        @Override
        public long key() {
            return keyOn(ownRails);
        }

        @Override
        public void release() {
            if (place == RELEASED) {
                return;
            }
            for (int i = 0; i < parts.length; i++) {
                Registration part = parts[i];
                if (part != null) {
                    parts[i] = null;
                    part.release();
                }
            }
            Range last = inUse.removeLast();
            if (last != this) {
                inUse.set(place, last);
                last.place = place;
            }
            place = RELEASED;
            spare.addLast(this);
        }
    }
}
