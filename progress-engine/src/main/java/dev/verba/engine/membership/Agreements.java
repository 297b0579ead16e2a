package dev.verba.engine.membership;

import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.p2p.Messenger;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A rank's {@link Agreement}s: those under way, and those whose decision a latecomer may still ask for. */
public final class Agreements {
    public static final int TOPIC = 0;

    /** The last decisions of so many freed communicators are kept. */
    private static final int FREED_LEDGERS = 1 << 12;

    /** One communicator's agreements, which all members number alike. */
    final class Ledger {
        final long context;
        private final NavigableMap<Long, Agreement> kept = new TreeMap<>();
        private long begun;
        private long oldestOpenHere;
        private long oldestOpenAnywhere;

        private Ledger(long context) {
            this.context = context;
        }

        Messenger messenger() {
            return messenger;
        }

        private Agreement numbered(long number) {
            return kept.computeIfAbsent(number, _ -> new Agreement(this, number));
        }

        /** One of them has been decided, and has shown that no member needs those before that number. */
        void decided(long oldestOpen) {
            while (oldestOpenHere < begun && numbered(oldestOpenHere).isDecided()) {
                oldestOpenHere++;
            }
            oldestOpenAnywhere = Math.max(oldestOpenAnywhere, oldestOpen);
            kept.headMap(oldestOpenAnywhere).clear();
        }
    }

    private final Messenger messenger;
    private final Map<Long, Ledger> ledgers = new LinkedHashMap<>();
    private final ArrayDeque<Long> freed = new ArrayDeque<>();

    public Agreements(Messenger messenger) {
        this.messenger = messenger;
    }

    /**
     * {@return a communicator's next agreement, to be started at once}
     *
     * @param place this rank's among the members
     * @param mint gives the context of a new communicator; null if they want none
     */
    public Agreement next(long context, ProcessGroup members, int place, Ballot own, @Nullable LongSupplier mint) {
        Ledger ledger = ledgers.computeIfAbsent(context, Ledger::new);
        own.oldestOpen = ledger.oldestOpenHere;
        Agreement agreement = ledger.numbered(ledger.begun++);
        agreement.prepare(new Agreement.Part(members, place, own, mint));
        return agreement;
    }

    public void hear(int peer, ByteBuffer notice) {
        Ledger ledger = ledgers.computeIfAbsent(notice.getLong(), Ledger::new);
        long number = notice.getLong();
        if (number >= ledger.oldestOpenAnywhere) {
            ledger.numbered(number).hear(peer, notice);
        }
    }

    /** A peer has died. */
    public void mend() {
        List<Agreement> all = ledgers.values().stream()
                .flatMap(ledger -> ledger.kept.tailMap(ledger.oldestOpenHere).values().stream())
                .toList();
        all.forEach(Agreement::advance);
    }

    /** The communicator has been freed. */
    public void release(long context) {
        if (ledgers.containsKey(context)) {
            freed.addLast(context);
            if (freed.size() > FREED_LEDGERS) {
                ledgers.computeIfPresent(
                        freed.removeFirst(), (_, ledger) -> ledger.oldestOpenHere < ledger.begun ? ledger : null);
            }
        }
    }
}
