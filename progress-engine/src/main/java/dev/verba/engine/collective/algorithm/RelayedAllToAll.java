package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Hosts;
import dev.verba.engine.collective.schedule.Planner;
import java.util.Arrays;

/**
 * Every rank leads its host towards those that have its place on the other hosts: it collects the host's blocks for each, and
 * sends them as one message. So a rank has a link for each host, and not for each rank. Places wrap round on a smaller host. Works
 * in place.
 *
 * <p>Cost: (q − 1)·(α + h·n·β) within a host and (h − 1)·(α + q·n·β) between hosts, for blocks of n bytes. On equally
 * large hosts, short parcels are forwarded as in {@link BruckAllToAll}.
 */
public final class RelayedAllToAll implements Algorithm {
    @Override
    public void plan(Planner plan) {
        Hosts hosts = plan.hosts();
        Planner host = plan.host();
        int size = plan.size();
        int here = host.size();

        // The row is sorted by relay, and each relay's blocks by host and place.
        Blocks row = plan.newScratch(size);
        int[][] ranksOn = new int[hosts.count()][];
        Arrays.setAll(ranksOn, hosts::ranksOn);
        int[] starts = new int[here + 1];
        for (int relay = 0, next = 0; relay < here; relay++) {
            for (int[] ranks : ranksOn) {
                for (int place = relay; place < ranks.length; place += here) {
                    plan.copy(plan.input().block(ranks[place]), row.block(next++));
                }
            }
            starts[relay + 1] = next;
        }
        Blocks parcels = collect(plan, host, row, starts);
        if (hosts.areEquallyLarge()) {
            int count = hosts.count();
            new Parcels(plan.lane(), to -> parcels.share(to, count), from -> row.share(from, count))
                    .exchange(plan.hopsBetweenHosts());
            plan.runInSegments(plan.scratchBlocks());
        } else {
            swapUnequal(plan, host, ranksOn, parcels, row);
            plan.runInSegments(size + 2 * (size + (long) hosts.largestSize() * hosts.count()));
        }
        for (int other = 0; other < hosts.count(); other++) {
            for (int place = 0; place < ranksOn[other].length; place++) {
                plan.copy(
                        row.block(hosts.ranksBefore(other) + place),
                        plan.output().block(ranksOn[other][place]));
            }
        }
    }

    /** {@return the host's blocks for the ranks that this one serves, by receiver and then by sender} */
    private static Blocks collect(Planner plan, Planner host, Blocks row, int[] starts) {
        int here = host.size();
        int own = host.rank();
        int served = starts[own + 1] - starts[own];
        Blocks bySender = plan.newScratch(here * served);
        new Parcels(
                        host,
                        to -> row.slice(starts[to], starts[to + 1] - starts[to]),
                        from -> bySender.slice(from * served, served))
                .exchange(plan.hopsWithinHosts());
        Blocks byReceiver = plan.newScratch(here * served);
        for (int block = 0; block < here * served; block++) {
            plan.copy(bySender.block(block % here * served + block / here), byReceiver.block(block));
        }
        return byReceiver;
    }

    private static void swapUnequal(Planner plan, Planner host, int[][] ranksOn, Blocks parcels, Blocks row) {
        Hosts hosts = plan.hosts();
        int here = host.size();
        int home = hosts.of(plan.rank());
        int[] firstParcel = new int[hosts.count() + 1];
        for (int other = 0; other < hosts.count(); other++) {
            firstParcel[other + 1] = firstParcel[other] + Math.ceilDiv(hosts.size(other) - host.rank(), here);
        }
        plan.copy(parcels.slice(firstParcel[home] * here, here), row.slice(hosts.ranksBefore(home), here));
        for (int distance = 1; distance < hosts.count(); distance++) {
            int to = (home + distance) % hosts.count();
            int from = Math.floorMod(home - distance, hosts.count());
            for (int place = host.rank(), parcel = firstParcel[to]; place < hosts.size(to); place += here) {
                plan.send(parcels.slice(parcel++ * here, here), ranksOn[to][place]);
            }
            int there = hosts.size(from);
            plan.receive(row.slice(hosts.ranksBefore(from), there), ranksOn[from][host.rank() % there]);
            if (distance % DirectExchange.PEERS_AT_ONCE == 0) {
                plan.fence();
            }
        }
        plan.fence();
    }
}
