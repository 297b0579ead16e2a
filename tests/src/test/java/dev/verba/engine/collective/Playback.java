package dev.verba.engine.collective;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Hosts;
import dev.verba.engine.collective.schedule.Participants;
import dev.verba.engine.collective.schedule.Schedule;
import dev.verba.engine.collective.schedule.Step;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.Params;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plays the ranks' schedules for one call against each other, moving no data. The method table, the planner and the segments are
 * the library's, with default parameters. Time is that of the {@link CostModel}: a rank sends one message at a time and receives
 * one at a time. A host's card, too, sends the bytes of one message at a time.
 */
final class Playback {
    /**
     * What a call costs.
     *
     * @param messages the most that a rank sends
     * @param bytes the most that a rank sends
     * @param time until the last rank has finished, in units of β
     */
    record Counts(String algorithm, long messages, long bytes, long time) {}

    private record Message(long arrival, long length) {}

    private final List<Rank> ranks = new ArrayList<>();
    private final Queue<Strand> ready = new PriorityQueue<>(
            Comparator.comparingLong((Strand strand) -> strand.clock).thenComparingLong(strand -> strand.turn));
    private long turns;
    private final Hosts hosts;
    private final long[] cardFree;
    private final long blockBytes;

    private Playback(Hosts hosts, long blockBytes) {
        this.hosts = hosts;
        this.blockBytes = blockBytes;
        cardFree = new long[hosts.count()];
    }

    /** Takes the bytes of the vector of longs, or of one block of a row. The root is rank 0. */
    static Counts count(Collective collective, int size, int perHost, long bytes) {
        CollectiveEngine engine =
                new CollectiveEngine(null, Params.of(Map.of()), new Diagnostics(0, _ -> {}), peer -> peer, _ -> false);
        Hosts hosts =
                new Hosts(IntStream.range(0, size).map(rank -> rank / perHost).toArray());
        boolean inPlace = collective == Collective.BROADCAST;
        Method method = engine.table.pick(collective, new Participants(0, size, 0, hosts, false), bytes, true, inPlace);
        long whole = collective == Collective.ALL_GATHER ? bytes * size : bytes;
        Playback playback = new Playback(hosts, bytes);
        for (int rank = 0; rank < size; rank++) {
            Participants members = new Participants(rank, size, 0, hosts, false);
            Schedule schedule = new ScheduleCache(members).get(method, 0, inPlace, true, whole);
            Segments segments = new Segments();
            int unitBytes = collective == Collective.BROADCAST || schedule.parts() == 0 ? 1 : Long.BYTES;
            long stepBytes = engine.stepBytes(method, schedule, members, bytes);
            segments.prepare(schedule, bytes, false, unitBytes, stepBytes);
            segments.rewind();
            playback.ranks.add(playback.new Rank(rank, schedule, segments));
        }
        return playback.play(method.label);
    }

    private Counts play(String algorithm) {
        while (!ready.isEmpty()) {
            ready.remove().advance();
        }
        Counts most = new Counts(algorithm, 0, 0, 0);
        for (Rank rank : ranks) {
            if (rank.strands.stream().anyMatch(strand -> !strand.done) || !rank.inbox.isEmpty()) {
                throw new IllegalStateException("In " + algorithm + ", rank " + rank.number + " is out of step.");
            }
            most = new Counts(
                    algorithm,
                    Math.max(most.messages, rank.sentMessages),
                    Math.max(most.bytes, rank.sentBytes),
                    Math.max(most.time, Math.max(rank.sending, rank.receiving)));
        }
        return most;
    }

    private final class Rank {
        private final int number;
        private final List<List<Step>> evenAndOdd;
        private final List<Strand> strands = new ArrayList<>();

        /** By sender and tag. */
        private final Map<Integer, Queue<Message>> inbox = new HashMap<>();

        private long sending;
        private long receiving;
        private long sentMessages;
        private long sentBytes;

        Rank(int number, Schedule schedule, Segments all) {
            this.number = number;
            evenAndOdd = Stream.of(schedule.steps(), schedule.oddSteps())
                    .limit(schedule.alternates() ? 2 : 1)
                    .map(steps -> Stream.of(steps)
                            .filter(step -> !(step instanceof Step.Copy))
                            .toList())
                    .toList();
            int count = all.isVector() ? all.strands(schedule) : 1;
            for (int i = 0; i < Math.min(count, all.agreedCount()); i++) {
                Segments own = all;
                if (count > 1) {
                    own = new Segments();
                    own.follow(all, i, count);
                }
                strands.add(new Strand(this, own));
                strands.getLast().goOnAt(0);
            }
        }
    }

    private final class Strand {
        private final Rank rank;
        private final Segments segments;

        /** The senders of the messages that this round still needs. */
        private final Queue<Integer> awaited = new ArrayDeque<>();

        private int nextStep;
        private boolean waiting;
        private boolean done;
        private long clock;
        private long turn;

        Strand(Rank rank, Segments segments) {
            this.rank = rank;
            this.segments = segments;
        }

        private void goOnAt(long time) {
            clock = Math.max(clock, time);
            turn = turns++;
            ready.add(this);
        }

        /** Takes steps until one has taken time. */
        void advance() {
            List<Step> steps = rank.evenAndOdd.get(segments.index() % rank.evenAndOdd.size());
            for (; nextStep < steps.size(); nextStep++) {
                switch (steps.get(nextStep)) {
                    case Step.Send send -> {
                        if (rank.sending > clock) { // It keeps its turn.
                            clock = rank.sending;
                            ready.add(this);
                        } else {
                            send(ranks.get(send.to()), length(send.data()));
                            nextStep++;
                            goOnAt(rank.sending);
                        }
                        return;
                    }
                    case Step.Receive receive -> awaited.add(receive.from());
                    case Step.Combine combine -> awaited.add(combine.from());
                    default -> {
                        if (waitsForMessages()) {
                            return;
                        }
                    }
                }
            }
            if (!waitsForMessages()) {
                done = !segments.next();
                nextStep = 0;
                if (!done) {
                    advance();
                }
            }
        }

        private boolean waitsForMessages() {
            if (awaited.isEmpty()) {
                return false;
            }
            waiting = true;
            takeAwaited();
            return true;
        }

        private long length(Blocks data) {
            return segments.isVector() || data.area() == Blocks.Area.SCRATCH
                    ? segments.length(data)
                    : data.count() * segments.partOf(blockBytes);
        }

        private int key(int sender) {
            return sender * Segments.MOST_STRANDS + segments.index() % Segments.MOST_STRANDS;
        }

        private void send(Rank to, long length) {
            rank.sentMessages++;
            rank.sentBytes += length;
            int host = hosts.of(rank.number);
            if (host != hosts.of(to.number)) {
                clock = Math.max(clock, cardFree[host]);
                cardFree[host] = clock + length;
            }
            rank.sending = clock + CostModel.MESSAGE_BYTES + length;
            to.inbox.computeIfAbsent(key(rank.number), _ -> new ArrayDeque<>(1)).add(new Message(rank.sending, length));
            to.strands.forEach(Strand::takeAwaited);
        }

        private void takeAwaited() {
            while (waiting) {
                int key = key(awaited.element());
                Queue<Message> arrived = rank.inbox.get(key);
                if (arrived == null) {
                    return;
                }
                Message message = arrived.remove();
                if (arrived.isEmpty()) {
                    rank.inbox.remove(key);
                }
                rank.receiving = Math.max(message.arrival, rank.receiving + CostModel.MESSAGE_BYTES + message.length);
                awaited.remove();
                if (awaited.isEmpty()) {
                    waiting = false;
                    goOnAt(rank.receiving);
                }
            }
        }
    }
}
