package dev.verba.tools.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's collective calls. Each is held until its scope's {@link Chair} has seen that all ranks agree, so no byte
 * moves in one that is wrong, and none depends on buffering.
 */
final class Meetings {
    /** One call, or one start of a persistent request. */
    final class Meeting {
        final Occasion occasion;
        private final Scope scope;
        private final boolean mayReturnEarly;
        private final long sinceNanos = System.nanoTime();
        private volatile boolean agreed;
        private volatile boolean overdue;
        private @Nullable BooleanSupplier release;

        private Meeting(Scope scope, boolean mayReturnEarly) {
            this.scope = scope;
            this.mayReturnEarly = mayReturnEarly;
            occasion = new Occasion(scope.id, scope.meetingsEntered++);
        }

        boolean isAgreed() {
            return agreed;
        }

        boolean mayBegin() {
            return agreed || overdue;
        }

        boolean holds(BooleanSupplier letGo) {
            synchronized (ledger) {
                release = mayBegin() ? null : letGo;
                return release != null;
            }
        }

        /** {@return none once all have come} The origin is added to the text. */
        List<Need> needs(String origin) {
            String text = " to call it" + (scope.name.isEmpty() ? "" : " on " + scope.name) + origin;
            return agreed
                    ? List.of()
                    : List.of(new Need(
                            Need.Kind.MEETING,
                            scope.members,
                            scope.id,
                            occasion.number(),
                            mayReturnEarly,
                            text,
                            List.of()));
        }

        /** The ledger's monitor is not held. */
        private void letGo() {
            BooleanSupplier waiting;
            synchronized (ledger) {
                waiting = release;
                release = null;
            }
            if (waiting != null) {
                var _ = waiting.getAsBoolean();
            }
        }
    }

    private final Ledger ledger;
    private final Mailbox mailbox;
    private final Patience patience = new Patience();
    private final Map<Occasion, Meeting> open = new HashMap<>();

    Meetings(Ledger ledger, Mailbox mailbox) {
        this.ledger = ledger;
        this.mailbox = mailbox;
    }

    /** Takes whether this rank only gives data, so that the library might not wait for the others. */
    Meeting enter(Scope scope, Terms terms, boolean mayReturnEarly) {
        synchronized (ledger) {
            ledger.changed();
            Meeting meeting = new Meeting(scope, mayReturnEarly);
            if (scope.members.size() == 1) {
                meeting.agreed = true;
            } else {
                open.put(meeting.occasion, meeting);
                mailbox.post(scope.leader, new Note.Arrived(meeting.occasion, terms));
            }
            return meeting;
        }
    }

    void read(Note.Agreed note) {
        Meeting meeting;
        synchronized (ledger) {
            ledger.changed();
            meeting = Objects.requireNonNull(open.remove(note.occasion()));
            meeting.agreed = true;
        }
        meeting.letGo();
    }

    void releaseOverdue(long nowNanos) {
        List<Meeting> overdue = new ArrayList<>();
        synchronized (ledger) {
            for (Meeting meeting : open.values()) {
                if (!meeting.overdue && patience.isOver(meeting.sinceNanos, nowNanos)) {
                    meeting.overdue = true;
                    overdue.add(meeting);
                }
            }
            if (!overdue.isEmpty()) {
                patience.ranOut();
            }
        }
        overdue.forEach(Meeting::letGo);
    }
}
