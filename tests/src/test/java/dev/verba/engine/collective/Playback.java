package dev.verba.engine.collective;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Hosts;
import dev.verba.engine.collective.schedule.Participants;
import dev.verba.engine.collective.schedule.Planner;
import dev.verba.engine.collective.schedule.Schedule;
import dev.verba.engine.collective.schedule.Shape;
import dev.verba.engine.collective.schedule.Step;
import dev.verba.engine.collective.schedule.Way;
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
    private final Queue<Rank> ready = new PriorityQueue<>(
            Comparator.comparingLong((Rank rank) -> rank.clock).thenComparingInt(rank -> rank.number));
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
        Way between = method.hostAware ? MethodTable.betweenHosts(method, hosts, whole, true) : Way.WHOLE;
        Way within = method.hostAware ? MethodTable.withinHosts(method, hosts, whole, true) : Way.WHOLE;
        Playback playback = new Playback(hosts, bytes);
        for (int rank = 0; rank < size; rank++) {
            Schedule schedule = Planner.schedule(
                    method.algorithm(),
                    new Participants(rank, size, 0, hosts, false),
                    new Shape(0, inPlace, true, between, within));
            Segments segments = new Segments();
            int unitBytes = collective == Collective.ALL_REDUCE || collective == Collective.REDUCE ? Long.BYTES : 1;
            segments.prepare(schedule, bytes, false, unitBytes, engine.segmentBytes);
            segments.rewind();
            playback.ranks.add(playback.new Rank(rank, List.of(schedule.steps()), segments));
        }
        return playback.play(method.label);
    }

    private Counts play(String algorithm) {
        ready.addAll(ranks);
        while (!ready.isEmpty()) {
            ready.remove().beginRound();
        }
        Counts most = new Counts(algorithm, 0, 0, 0);
        for (Rank rank : ranks) {
            if (!rank.done || !rank.inbox.isEmpty()) {
                throw new IllegalStateException("In " + algorithm + ", rank " + rank.number + " is out of step.");
            }
            most = new Counts(
                    algorithm,
                    Math.max(most.messages, rank.sentMessages),
                    Math.max(most.bytes, rank.sentBytes),
                    Math.max(most.time, rank.clock));
        }
        return most;
    }

    private final class Rank {
        private final int number;
        private final List<Step> steps;
        private final Segments segments;
        private final Map<Integer, Queue<Message>> inbox = new HashMap<>();

        /** The senders of the messages that this round still needs. */
        private final Queue<Integer> awaited = new ArrayDeque<>();

        private int nextStep;
        private boolean done;
        private long clock;
        private long receiving;
        private long sentMessages;
        private long sentBytes;

        Rank(int number, List<Step> steps, Segments segments) {
            this.number = number;
            this.steps = steps;
            this.segments = segments;
        }

        void beginRound() {
            if (nextStep == steps.size()) {
                done = !segments.next();
                nextStep = 0;
            }
            while (!done && nextStep < steps.size() && !(steps.get(nextStep++) instanceof Step.Fence)) {
                switch (steps.get(nextStep - 1)) {
                    case Step.Send send -> send(ranks.get(send.to()), length(send.data()));
                    case Step.Receive receive -> awaited.add(receive.from());
                    case Step.Combine combine -> awaited.add(combine.from());
                    default -> {}
                }
            }
            if (!done) {
                takeAwaited();
            }
        }

        private long length(Blocks data) {
            return segments.isVector() || data.area() == Blocks.Area.SCRATCH
                    ? segments.length(data)
                    : data.count() * segments.partOf(blockBytes);
        }

        private void send(Rank to, long length) {
            sentMessages++;
            sentBytes += length;
            int host = hosts.of(number);
            if (host != hosts.of(to.number)) {
                clock = Math.max(clock, cardFree[host]);
                cardFree[host] = clock + length;
            }
            clock += CostModel.MESSAGE_BYTES + length;
            to.inbox.computeIfAbsent(number, _ -> new ArrayDeque<>(1)).add(new Message(clock, length));
            if (!to.awaited.isEmpty()) {
                to.takeAwaited();
            }
        }

        private void takeAwaited() {
            for (; !awaited.isEmpty(); awaited.remove()) {
                Queue<Message> arrived = inbox.get(awaited.element());
                if (arrived == null) {
                    return;
                }
                Message message = arrived.remove();
                if (arrived.isEmpty()) {
                    inbox.remove(awaited.element());
                }
                receiving = Math.max(message.arrival, receiving + CostModel.MESSAGE_BYTES + message.length);
            }
            clock = Math.max(clock, receiving);
            ready.add(this);
        }
    }
}
