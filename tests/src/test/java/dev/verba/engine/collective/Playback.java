package dev.verba.engine.collective;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Hosts;
import dev.verba.engine.collective.schedule.Participants;
import dev.verba.engine.collective.schedule.Planner;
import dev.verba.engine.collective.schedule.Schedule;
import dev.verba.engine.collective.schedule.Shape;
import dev.verba.engine.collective.schedule.Step;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.Params;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;

/**
 * Plays the ranks' schedules for one call against each other, moving no data. The method table, the planner and the
 * segments are the library's, with default parameters and each rank on a host of its own.
 */
final class Playback {
    /**
     * What a call costs.
     *
     * @param messages the most that a rank sends
     * @param rounds the longest chain of messages, in which each follows those that its sender sent or awaited before
     * @param bytes the most that a rank sends
     */
    record Counts(String algorithm, long messages, long rounds, long bytes) {}

    private final List<Rank> ranks = new ArrayList<>();

    private Playback() {}

    /** Takes the bytes of the vector of longs, or of one block of a row. */
    static Counts count(Collective collective, int size, long bytes) {
        CollectiveEngine engine =
                new CollectiveEngine(null, Params.of(Map.of()), new Diagnostics(0, _ -> {}), peer -> peer, _ -> false);
        Hosts hosts = new Hosts(IntStream.range(0, size).toArray());
        boolean inPlace = collective == Collective.BROADCAST;
        Method method = engine.table.pick(collective, new Participants(0, size, 0, hosts, false), bytes, true, inPlace);
        Playback playback = new Playback();
        for (int rank = 0; rank < size; rank++) {
            Schedule schedule = Planner.schedule(
                    method.algorithm(),
                    new Participants(rank, size, 0, hosts, false),
                    new Shape(0, inPlace, true, false));
            Segments segments = new Segments();
            int unitBytes = collective == Collective.ALL_REDUCE ? Long.BYTES : 1;
            segments.prepare(schedule, bytes, false, unitBytes, engine.segmentBytes);
            playback.ranks.add(new Rank(rank, schedule.steps(), segments, bytes));
        }
        return playback.play(method.label);
    }

    private Counts play(String algorithm) {
        boolean moved;
        do {
            moved = false;
            for (Rank rank : ranks) {
                moved |= rank.advance(ranks);
            }
        } while (moved);
        Counts most = new Counts(algorithm, 0, 0, 0);
        for (Rank rank : ranks) {
            if (!rank.isDone()) {
                throw new IllegalStateException("In " + algorithm + ", rank " + rank.number + " is out of step.");
            }
            most = new Counts(
                    algorithm,
                    Math.max(most.messages, rank.sentMessages),
                    Math.max(most.rounds, rank.round),
                    Math.max(most.bytes, rank.sentBytes));
        }
        return most;
    }

    private static final class Rank {
        private final int number;
        /** One segment's turns: r to send to rank r, and ~r to await a message from it. */
        private final int[] turns;
        /** By sender, the round of each message that has not been taken. */
        private final Map<Integer, Queue<Integer>> inbox = new HashMap<>();

        private int allTurns;
        private int taken;
        private int round;
        private long sentMessages;
        private long sentBytes;

        Rank(int number, List<Step> steps, Segments segments, long bytes) {
            this.number = number;
            turns = turns(steps);
            segments.rewind();
            do {
                allTurns += turns.length;
                for (Step step : steps) {
                    if (step instanceof Step.Send send) {
                        Blocks data = send.data();
                        sentMessages++;
                        sentBytes += segments.isVector() || data.area() == Blocks.Area.SCRATCH
                                ? segments.length(data)
                                : data.count() * segments.partOf(bytes);
                    }
                }
            } while (segments.next());
        }

        /** Only a fence waits, so the sends before it go first. */
        private static int[] turns(List<Step> steps) {
            int[] turns = new int[steps.size()];
            int count = 0;
            int start = 0;
            while (start < steps.size()) {
                int fence = start;
                for (; fence < steps.size() && !(steps.get(fence) instanceof Step.Fence); fence++) {
                    if (steps.get(fence) instanceof Step.Send send) {
                        turns[count++] = send.to();
                    }
                }
                for (; start < fence; start++) {
                    if (steps.get(start) instanceof Step.Receive receive) {
                        turns[count++] = ~receive.from();
                    } else if (steps.get(start) instanceof Step.Combine combine) {
                        turns[count++] = ~combine.from();
                    }
                }
                start++;
            }
            return Arrays.copyOf(turns, count);
        }

        /** {@return whether it got any further} */
        boolean advance(List<Rank> all) {
            int before = taken;
            for (; taken < allTurns; taken++) {
                int turn = turns[taken % turns.length];
                if (turn >= 0) {
                    all.get(turn).deliver(number, ++round);
                } else if (!take(~turn)) {
                    break;
                }
            }
            return taken > before;
        }

        private void deliver(int sender, int itsRound) {
            inbox.computeIfAbsent(sender, _ -> new ArrayDeque<>(1)).add(itsRound);
        }

        private boolean take(int sender) {
            Queue<Integer> arrived = inbox.get(sender);
            if (arrived == null) {
                return false;
            }
            round = Math.max(round, arrived.remove());
            if (arrived.isEmpty()) {
                inbox.remove(sender);
            }
            return true;
        }

        boolean isDone() {
            return taken == allTurns && inbox.isEmpty();
        }
    }
}
