package dev.verba.engine.p2p;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Receives that wait for a message. A message takes the oldest that matches. While messages come in the order of their
 * receives, these only stand in line. Once one does not, the line moves to an index, which takes one look-up per pattern.
 */
final class PostedReceives {
    /** All that it holds are older than all in the line. */
    private final MatchIndex<Receive> index = new MatchIndex<>();

    private final Counter depth;
    private @Nullable Receive firstInLine;
    private @Nullable Receive lastInLine;
    private long nextSequence;
    private int wildcards;

    PostedReceives(Diagnostics diagnostics) {
        depth = diagnostics.counter("posted_queue_depth");
    }

    void add(Receive receive) {
        depth.increment();
        if (lastInLine == null) {
            firstInLine = receive;
        } else {
            lastInLine.nextInLine = receive;
        }
        lastInLine = receive;
    }

    boolean anyMatch(Predicate<? super Receive> test) {
        indexLine();
        List<Receive> all = new ArrayList<>();
        index.forEach(entry -> all.add(entry.item));
        return all.stream().anyMatch(test);
    }

    void remove(Receive receive) {
        indexLine();
        removeIndexed(receive);
    }

    @Nullable
    Receive take(long context, int source, int tag) {
        Receive older = index.isEmpty() ? null : takeIndexed(context, source, tag);
        Receive first = firstInLine;
        if (older != null || first == null) {
            return older;
        }
        if (!first.wants(context, source, tag)) {
            return first.nextInLine == null ? null : takeOutOfTurn(context, source, tag);
        }
        firstInLine = first.nextInLine;
        if (firstInLine == null) {
            lastInLine = null;
        } else {
            first.nextInLine = null;
        }
        depth.decrement();
        return first;
    }

    private @Nullable Receive takeOutOfTurn(long context, int source, int tag) {
        indexLine();
        return takeIndexed(context, source, tag);
    }

    private void indexLine() {
        for (Receive receive = firstInLine; receive != null; receive = firstInLine) {
            firstInLine = receive.nextInLine;
            receive.nextInLine = null;
            receive.sequence = nextSequence++;
            receive.enter(index);
            if (isWild(receive)) {
                wildcards++;
            }
        }
        lastInLine = null;
    }

    private @Nullable Receive takeIndexed(long context, int source, int tag) {
        MatchIndex.Entry<Receive> oldest = index.first(context, source, tag);
        for (int pattern = MatchPattern.EXACT + 1; wildcards > 0 && pattern < MatchPattern.COUNT; pattern++) {
            MatchIndex.Entry<Receive> entry =
                    index.first(context, MatchPattern.source(pattern, source), MatchPattern.tag(pattern, tag));
            if (entry != null && (oldest == null || entry.item.sequence < oldest.item.sequence)) {
                oldest = entry;
            }
        }
        if (oldest == null) {
            return null;
        }
        removeIndexed(oldest.item);
        return oldest.item;
    }

    private void removeIndexed(Receive receive) {
        depth.decrement();
        index.remove(receive.entry);
        if (isWild(receive)) {
            wildcards--;
        }
    }

    private static boolean isWild(Receive receive) {
        return MatchPattern.of(receive.entry.source, receive.entry.tag) != MatchPattern.EXACT;
    }
}
