package dev.verba.tools.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's collective calls. Each is held until its scope's {@link CollectiveMatcher} has seen that all ranks agree, so no byte
 * moves in one that is wrong, and none depends on buffering.
 */
final class CollectiveGate {
    /** One call, or one start of a persistent request. */
    final class HeldCollective {
        final CollectiveId collectiveId;
        private final Scope scope;
        private final boolean mayReturnEarly;
        private final long sinceNanos = System.nanoTime();
        private volatile boolean agreed;
        private volatile boolean overdue;
        private @Nullable BooleanSupplier release;

        private HeldCollective(Scope scope, boolean mayReturnEarly) {
            this.scope = scope;
            this.mayReturnEarly = mayReturnEarly;
            collectiveId = new CollectiveId(scope.id, scope.collectivesEntered++);
        }

        boolean isAgreed() {
            return agreed;
        }

        boolean mayBegin() {
            return agreed || overdue;
        }

        boolean holds(BooleanSupplier letGo) {
            synchronized (lock) {
                release = mayBegin() ? null : letGo;
                return release != null;
            }
        }

        /** {@return none once all have come} The origin is added to the text. */
        List<Need> needs(CallLocation site, String origin) {
            String text = " to call it" + (scope.name.isEmpty() ? "" : " on " + scope.name) + origin;
            return agreed
                    ? List.of()
                    : List.of(new Need(
                            Need.Kind.COLLECTIVE,
                            scope.members,
                            scope.id,
                            collectiveId.number(),
                            scope.name.isEmpty() ? "" : site.toString(),
                            mayReturnEarly,
                            text,
                            List.of()));
        }

        /** The state lock is not held. */
        private void letGo() {
            BooleanSupplier waiting;
            synchronized (lock) {
                waiting = release;
                release = null;
            }
            if (waiting != null) {
                var _ = waiting.getAsBoolean();
            }
        }
    }

    private final StateLock lock;
    private final NoteChannel channel;
    private final HoldTimeout timeout = new HoldTimeout();
    private final Map<CollectiveId, HeldCollective> open = new HashMap<>();

    CollectiveGate(StateLock lock, NoteChannel channel) {
        this.lock = lock;
        this.channel = channel;
    }

    /** Takes whether this rank only gives data, so that the library might not wait for the others. */
    HeldCollective enter(Scope scope, CollectiveArguments arguments, boolean mayReturnEarly) {
        synchronized (lock) {
            lock.changed();
            HeldCollective collective = new HeldCollective(scope, mayReturnEarly);
            if (scope.members.size() == 1) {
                collective.agreed = true;
            } else {
                open.put(collective.collectiveId, collective);
                channel.post(scope.leader, new Note.Arrived(collective.collectiveId, arguments));
            }
            return collective;
        }
    }

    void read(Note.Agreed note) {
        HeldCollective collective;
        synchronized (lock) {
            lock.changed();
            collective = Objects.requireNonNull(open.remove(note.collectiveId()));
            collective.agreed = true;
        }
        collective.letGo();
    }

    /** Lets each call begin at the next tick, whether or not all ranks have come. */
    void stopHolding() {
        synchronized (lock) {
            timeout.giveUp();
        }
    }

    /** {@return whether some rank has yet to make one of those calls of this rank's} */
    boolean awaitsAny(List<CollectiveId> collectives) {
        synchronized (lock) {
            return collectives.stream().anyMatch(open::containsKey);
        }
    }

    void releaseOverdue(long nowNanos) {
        List<HeldCollective> overdue = new ArrayList<>();
        synchronized (lock) {
            for (HeldCollective collective : open.values()) {
                if (!collective.overdue && timeout.isOver(collective.sinceNanos, nowNanos)) {
                    collective.overdue = true;
                    overdue.add(collective);
                }
            }
            if (!overdue.isEmpty()) {
                timeout.ranOut();
            }
        }
        overdue.forEach(HeldCollective::letGo);
    }
}
