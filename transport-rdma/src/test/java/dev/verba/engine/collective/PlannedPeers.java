package dev.verba.engine.collective;

import dev.verba.engine.collective.schedule.Hosts;
import dev.verba.engine.collective.schedule.Participants;
import dev.verba.engine.collective.schedule.Schedule;
import dev.verba.engine.collective.schedule.Step;
import dev.verba.engine.params.Params;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Whom a rank deals with in the collectives, by the library's own choice of algorithms and its own schedules. */
public final class PlannedPeers {
    private static final long[] SIZES = {8, 4 << 10, 16 << 20};

    private PlannedPeers() {}

    /** {@return the ranks on other hosts, in every collective that has a choice} Those with a root have rank 0. */
    public static BitSet of(int rank, int size, Hosts hosts, Map<String, String> params) {
        Participants members = new Participants(rank, size, 0, hosts, false);
        MethodTable table = new MethodTable(Params.of(params));
        ScheduleCache schedules = new ScheduleCache(members);
        Set<Schedule> planned = new HashSet<>();
        BitSet peers = new BitSet();
        for (Collective collective : Collective.TUNABLE) {
            for (long bytes : SIZES) {
                Method method = table.pick(collective, members, bytes, true, false);
                // A root that has long blocks takes each from its rank, whatever the hosts.
                if (method == Method.GATHER_LINEAR || method == Method.SCATTER_LINEAR) {
                    continue;
                }
                Schedule schedule = schedules.get(method, 0, false, true, bytes);
                if (planned.add(schedule)) {
                    Stream.of(schedule.steps(), schedule.oddSteps())
                            .flatMap(Stream::of)
                            .forEach(step -> note(step, peers));
                }
            }
        }
        for (int near : hosts.ranksOn(hosts.of(rank))) {
            peers.clear(near);
        }
        return peers;
    }

    private static void note(Step step, BitSet peers) {
        switch (step) {
            case Step.Send send -> peers.set(send.to());
            case Step.Receive receive -> peers.set(receive.from());
            case Step.Combine combine -> peers.set(combine.from());
            default -> {}
        }
    }
}
