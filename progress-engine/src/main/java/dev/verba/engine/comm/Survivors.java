package dev.verba.engine.comm;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.membership.Agreement;
import dev.verba.engine.membership.Ballot;
import dev.verba.engine.p2p.Casualties;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What one member knows of a communicator's dead, and how the living go on: the calls of user-level failure mitigation. */
public final class Survivors {
    /** The failure of an agreement, whose flag holds all the same. */
    public static final class Dissent extends Mistake {
        private static final long serialVersionUID = 1;

        public final int flag;

        private Dissent(String text, int flag) {
            super(ErrorClass.PROC_FAILED, text);
            this.flag = flag;
        }

        @Override
        public Mistake prefixed(String words) {
            return new Dissent(words + text(), flag);
        }
    }

    private final Communicator communicator;
    private final RankServices services;
    private final Casualties failures;

    /** The dead members' peers, in the order in which this rank has learnt of them. */
    private final List<Integer> failed = new ArrayList<>();

    private int deathsSeen;
    private int acknowledged;
    private @Nullable Failure unacknowledged;

    Survivors(Communicator communicator) {
        this.communicator = communicator;
        this.services = communicator.services;
        this.failures = services.messenger().failures();
    }

    private void catchUp() {
        if (deathsSeen < failures.deathCount()) {
            failures.deaths().stream()
                    .skip(deathsSeen)
                    .filter(communicator::has)
                    .forEach(failed::add);
            deathsSeen = failures.deathCount();
            findUnacknowledged();
        }
    }

    private void findUnacknowledged() {
        unacknowledged = failed.stream()
                .skip(acknowledged)
                .filter(peer -> communicator.peers().rankOf(peer) != ProcessGroup.ABSENT)
                .findFirst()
                .map(peer -> new Failure(
                        Failure.Kind.PROC_FAILED,
                        failures.nameOf(peer) + " has died, and the message might have come from it. Call ackFailed"
                                + " to go on receiving from the living.",
                        null))
                .orElse(null);
    }

    @Nullable
    Failure unacknowledgedDeath() {
        catchUp();
        return unacknowledged;
    }

    /** {@return the dead of both groups} An earlier answer is the beginning of each later one. */
    public ProcessGroup failed() {
        services.poll();
        catchUp();
        return ProcessGroup.of(failed.stream().mapToInt(Integer::intValue).toArray());
    }

    /** Acknowledges the first so many of the {@link #failed}. {@return how many are acknowledged now} */
    public int acknowledge(int count) {
        if (count < 0) {
            throw new Mistake(ErrorClass.ARG, "The number to acknowledge is " + count + ". Use 0 or more.");
        }
        acknowledged = Math.max(acknowledged, Math.min(count, failed().size()));
        findUnacknowledged();
        return acknowledged;
    }

    public void revoke() {
        if (failures.cutOf(communicator.context()) == null) {
            services.recovery()
                    .revocations()
                    .revoke(communicator.context(), communicator.allMembers().group());
            services.keepAnswering();
        }
    }

    public boolean isRevoked() {
        return services.progress().test(() -> failures.cutOf(communicator.context()) != null);
    }

    /** {@return an agreement on the AND of the flags, ready to start} The taker gets that even if the operation fails. */
    public Operation agree(int flag, IntConsumer taker) {
        Communicator all = communicator.allMembers();
        int ownShift = all.rank() == communicator.rank() ? 0 : Integer.SIZE;
        int takenShift = communicator.remote() == null ? 0 : Integer.SIZE - ownShift;
        return new Deciding(~(Integer.toUnsignedLong(~flag) << ownShift), null, decision -> {
            int agreed = (int) (decision.flags() >>> takenShift);
            taker.accept(agreed);
            int culprit = decision.firstUnacknowledged();
            return culprit < 0
                    ? null
                    : new Dissent(
                            failures.nameOf(all.group().peer(culprit))
                                    + " has died, and not every rank had acknowledged that. The flag has been agreed"
                                    + " all the same. Call ackFailed and agree again, or shrink the communicator.",
                            agreed);
        });
    }

    /** {@return an operation, ready to start, that gives the taker a communicator of the living} */
    public Operation shrink(Consumer<Communicator> taker) {
        return new Deciding(0, services::mintContext, decision -> {
            if (decision.context() == RankServices.NO_CONTEXT) {
                return Communicator.noContextLeft();
            }
            ProcessGroup dead = communicator
                    .allMembers()
                    .group()
                    .include(ProcessGroup.of(decision.dead().stream().toArray()));
            ProcessGroup remote = communicator.remote();
            Communicator living = communicator.child(
                    decision.context(),
                    communicator.group().difference(dead),
                    remote == null ? null : remote.difference(dead),
                    null);
            if (living != null) {
                taker.accept(living);
            }
            return null;
        });
    }

    /** An agreement, and what is made of its decision. */
    private final class Deciding extends Composite {
        private final long flags;
        private final @Nullable LongSupplier mint;
        private final Function<Ballot, @Nullable Mistake> conclusion;
        private @Nullable Agreement agreement;

        Deciding(long flags, @Nullable LongSupplier mint, Function<Ballot, @Nullable Mistake> conclusion) {
            super(services.progress());
            this.flags = flags;
            this.mint = mint;
            this.conclusion = conclusion;
        }

        @Override
        public void start() {
            begin();
            run();
        }

        @Override
        protected boolean startRound() {
            if (agreement == null) {
                Communicator all = communicator.allMembers();
                BitSet known = new BitSet();
                failed.subList(0, acknowledged)
                        .forEach(peer -> known.set(all.group().rankOf(peer)));
                agreement = services.recovery()
                        .agreements()
                        .next(communicator.context(), all.group(), all.rank(), new Ballot(flags, known), mint);
                launch(agreement);
                return true;
            }
            Mistake mistake = conclusion.apply(agreement.decision());
            if (mistake != null) {
                fail(new Failure(Failure.Kind.REFUSED, mistake.text(), mistake));
            }
            return false;
        }

        @Override
        protected void collect(Operation part) {}

        @Override
        public boolean isHopeless(Departures departures) {
            return agreement != null && agreement.isHopeless(departures);
        }
    }
}
