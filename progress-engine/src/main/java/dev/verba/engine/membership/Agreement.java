package dev.verba.engine.membership;

import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.p2p.Send;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Operation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in deciding on a {@link Ballot}, alike on all that live, whoever dies meanwhile. This is the
 * early-returning agreement of Herault and others (SC 2015). Ballots are summed up a {@link SurvivorTree}, the root decides,
 * and the decision goes back to all who have sent one. A member whose parent dies sends its ballot again to the next. A
 * member that has decided keeps the decision and answers with it.
 *
 * <p>Only an orphan can hold a decision of an earlier root that the present one has not seen. So a new root asks each orphan,
 * and decides afresh only with all their ballots. An orphan sends that only once it has shut out all from whom the earlier
 * decision could still come.
 *
 * <p>Cost: 2·⌊lg p⌋ rounds and 2·(p − 1) messages if nobody dies. It exists from its first message on, which may come before
 * the member's own call.
 */
public final class Agreement extends Operation {
    private static final int NOBODY = -1;

    private enum Kind {
        BALLOT,
        QUESTION,
        DECISION
    }

    /**
     * What the member's own call brings.
     *
     * @param mint gives the context of a new communicator; null if they want none
     */
    record Part(
            ProcessGroup members,
            int place,
            Ballot own,
            @Nullable LongSupplier mint) {}

    private final Agreements.Ledger ledger;
    private final long number;

    /** The peers that are owed the decision. */
    private final Set<Integer> owed = new LinkedHashSet<>();

    private final Set<Integer> counted = new HashSet<>();
    private final Set<Integer> asked = new HashSet<>();
    private final List<Ballot> received = new ArrayList<>();
    private List<Integer> awaitedPeers = List.of();
    private @Nullable Part part;
    private @Nullable Ballot decision;
    private int sentTo = NOBODY;
    private int unsent;

    Agreement(Agreements.Ledger ledger, long number) {
        super(ledger.messenger().progress());
        this.ledger = ledger;
        this.number = number;
    }

    void prepare(Part own) {
        part = own;
    }

    /** {@return what has been decided} It has completed. */
    public Ballot decision() {
        return Objects.requireNonNull(decision);
    }

    boolean isDecided() {
        return decision != null;
    }

    @Override
    public void start() {
        begin();
        advance();
    }

    /** Reads what {@link #send} has written after the context and the number. */
    void hear(int peer, ByteBuffer notice) {
        Kind kind = Kind.values()[notice.get()];
        if (kind == Kind.DECISION) {
            if (decision == null) {
                decide(Ballot.decode(notice));
            }
        } else if (decision != null) {
            send(peer, Kind.DECISION, decision);
        } else {
            owed.add(peer);
            if (kind == Kind.BALLOT) {
                counted.add(peer);
                received.add(Ballot.decode(notice));
                advance();
            }
        }
    }

    /** Takes the step that the ballots and the deaths so far allow. */
    void advance() {
        Part own = part;
        if (own == null || decision != null) {
            return;
        }
        SurvivorTree tree = new SurvivorTree(own.members.size(), deadAmong(own.members));
        boolean isRoot = tree.root() == own.place;
        List<Integer> orphans = uncounted(isRoot ? tree.adopted() : List.of(), own.members);
        orphans.stream().filter(asked::add).forEach(peer -> send(peer, Kind.QUESTION, null));
        awaitedPeers = uncounted(tree.descendants(own.place), own.members);
        awaitedPeers.addAll(orphans);
        if (!awaitedPeers.isEmpty()) {
            return;
        }
        Ballot sum = own.own;
        received.forEach(sum::add);
        received.clear();
        sum.dead().or(tree.dead());
        if (isRoot) {
            sum.context = own.mint == null ? 0 : own.mint.getAsLong();
            decide(sum);
            return;
        }
        int parent = own.members.peer(tree.parent(own.place));
        awaitedPeers.add(parent);
        if (sentTo != parent) {
            sentTo = parent;
            send(parent, Kind.BALLOT, sum);
        }
    }

    private BitSet deadAmong(ProcessGroup members) {
        BitSet dead = new BitSet();
        for (int peer : ledger.messenger().failures().deaths()) {
            int place = members.rankOf(peer);
            if (place != ProcessGroup.ABSENT) {
                dead.set(place);
            }
        }
        return dead;
    }

    private List<Integer> uncounted(List<Integer> places, ProcessGroup members) {
        List<Integer> peers = new ArrayList<>();
        for (int place : places) {
            if (!counted.contains(members.peer(place))) {
                peers.add(members.peer(place));
            }
        }
        return peers;
    }

    private void decide(Ballot decided) {
        decision = decided;
        Part own = part;
        part = null;
        if (own == null || decided.dead().get(own.place)) {
            ledger.messenger().trouble().outOfStep("they have lost their way to it, and have agreed that it is dead.");
            return;
        }
        unsent++;
        owed.forEach(peer -> send(peer, Kind.DECISION, decided));
        ledger.decided(decided.oldestOpen);
        for (int place = decided.dead().nextSetBit(0);
                place >= 0;
                place = decided.dead().nextSetBit(place + 1)) {
            ledger.messenger().failures().declareDead(own.members.peer(place));
        }
        sent();
    }

    private void send(int peer, Kind kind, @Nullable Ballot ballot) {
        byte[] body = ballot == null ? new byte[0] : ballot.encode();
        byte[] notice = ByteBuffer.allocate(2 * Long.BYTES + 1 + body.length)
                .putLong(ledger.context)
                .putLong(number)
                .put((byte) kind.ordinal())
                .put(body)
                .array();
        Send send = ledger.messenger().notices().to(peer, Agreements.TOPIC, notice);
        unsent++;
        send.start();
        send.whenComplete(() -> {
            send.recycle();
            sent();
        });
    }

    /** The program may go off to compute once this has completed, so those below it must have been told. */
    private void sent() {
        if (--unsent == 0 && decision != null && !isMet()) {
            complete();
        }
    }

    @Override
    public boolean isHopeless(Departures departures) {
        return decision == null && awaitedPeers.stream().anyMatch(departures::sendsNoMore);
    }
}
