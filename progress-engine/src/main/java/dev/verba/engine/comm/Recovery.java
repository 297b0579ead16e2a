package dev.verba.engine.comm;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.group.Directory;
import dev.verba.engine.membership.Agreements;
import dev.verba.engine.membership.Revocations;
import dev.verba.engine.p2p.Casualties;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.p2p.Notices;
import dev.verba.engine.progress.Failure;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What deaths and revocations mean for a rank's communicators. It is made at every start, so it has no lambda, and makes its
 * parts on first use.
 */
public final class Recovery implements Notices.Reader, IntConsumer, IntFunction<String> {
    /**
     * A collective cannot outlast a member, since ranks that have seen it fail will not come to the next. But one that the dead
     * member had finished gets this long to finish everywhere.
     */
    private static final Duration COLLECTIVE_GRACE = Duration.ofMillis(100);

    private final Messenger messenger;
    private final Casualties failures;
    private final Directory directory;
    private final Bootstrap job;

    /** Those that could lose a member. A program need not free them. */
    private final List<WeakReference<Communicator>> enrolled = new ArrayList<>();

    private int enrolledAfterPruning;
    private @Nullable Agreements agreements;
    private @Nullable Revocations revocations;

    public Recovery(Messenger messenger, Directory directory, Bootstrap job) {
        this.messenger = messenger;
        this.failures = messenger.failures();
        this.directory = directory;
        this.job = job;
        failures.serve(this, this);
        messenger.notices().serve(this);
    }

    Agreements agreements() {
        if (agreements == null) {
            agreements = new Agreements(messenger);
        }
        return agreements;
    }

    Revocations revocations() {
        if (revocations == null) {
            revocations = new Revocations(messenger, directory, job.rank(), this::revoked);
        }
        return revocations;
    }

    void enrol(Communicator communicator) {
        if (!failures.isWatching() && !directory.hasMetOthers()) {
            return;
        }
        if (enrolled.size() > 2 * enrolledAfterPruning) {
            enrolled.removeIf(reference -> reference.refersTo(null));
            enrolledAfterPruning = enrolled.size();
        }
        enrolled.add(new WeakReference<>(communicator));
        firstDeathIn(communicator).ifPresent(death -> breakSoon(communicator, death));
    }

    Optional<Failure> firstDeathIn(Communicator communicator) {
        return failures.deathCount() == 0
                ? Optional.empty()
                : failures.deaths().stream()
                        .filter(communicator::has)
                        .findFirst()
                        .map(failures::deathOf);
    }

    void release(long context) {
        if (failures.interruptions() != 0) {
            for (long each : Communicator.allContexts(context)) {
                failures.forget(each);
            }
        }
        if (agreements != null) {
            agreements.release(context);
        }
    }

    @Override
    public void read(int peer, int topic, ByteBuffer notice) {
        if (topic == Agreements.TOPIC) {
            agreements().hear(peer, notice);
        } else {
            revocations().hear(peer, notice);
        }
    }

    private void revoked(long context) {
        failures.cut(Failure.REVOKED, Communicator.allContexts(context));
        if (messenger.isRetired(context)) {
            release(context);
        }
    }

    /** The peer has died. */
    @Override
    public void accept(int peer) {
        for (WeakReference<Communicator> reference : enrolled) {
            Communicator communicator = reference.get();
            if (communicator != null && communicator.has(peer)) {
                breakSoon(communicator, failures.deathOf(peer));
            }
        }
        if (revocations != null) {
            revocations.mend();
        }
        if (agreements != null) {
            agreements.mend();
        }
    }

    private void breakSoon(Communicator communicator, Failure death) {
        communicator.mourn(death);
        failures.after(COLLECTIVE_GRACE, () -> communicator.breakDown(death));
    }

    /** {@return the peer's name} */
    @Override
    public String apply(int peer) {
        if (peer < job.size()) {
            return "Rank " + peer + " of the job";
        }
        if (!directory.knows(peer)) {
            return "A rank of a job that was connected";
        }
        Directory.Name name = directory.name(peer);
        return "Rank " + name.rank() + " of a connected job (" + name.job() + ")";
    }
}
