package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Hosts;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each leader collects its host's rows, swaps one message with every other leader, and deals out the new rows. That
 * saves messages between hosts but no bytes, so it is best for short blocks. Works in place.
 *
 * <p>Cost: (h − 1)·(α + q²·n·β) between hosts, and 2·(q − 1)·(α + p·n·β) within one, for blocks of n bytes.
 */
public final class HostAwareAllToAll implements Algorithm {
    @Override
    public void plan(Planner plan) {
        Hosts hosts = plan.hosts();
        int size = plan.size();
        plan.runInSegments(2L * size * hosts.largestSize());
        Planner host = plan.host();
        Blocks rows = plan.newScratch(host.isRoot() ? size * host.size() : size);
        // Rows in scratch memory have their blocks host after host.
        int[] order = new int[size];
        for (int other = 0; other < hosts.count(); other++) {
            System.arraycopy(hosts.ranksOn(other), 0, order, hosts.ranksBefore(other), hosts.size(other));
        }
        for (int i = 0; i < size; i++) {
            plan.copy(plan.input().block(order[i]), rows.block(i));
        }
        if (host.isRoot()) {
            rows = lead(plan, host, rows);
        } else {
            host.send(rows, host.root());
            host.fence();
            host.receive(rows, host.root());
            host.fence();
        }
        for (int i = 0; i < size; i++) {
            plan.copy(rows.block(i), plan.output().block(order[i]));
        }
    }

    /** {@return the new rows of the host's ranks} */
    private static Blocks lead(Planner plan, Planner host, Blocks rows) {
        int size = plan.size();
        int here = host.size();
        for (int member = 1; member < here; member++) {
            host.receive(rows.slice(member * size, size), member);
        }
        host.fence();
        Blocks spare = plan.newScratch(size * here);
        Hosts hosts = plan.hosts();
        for (int other = 0; other < hosts.count(); other++) {
            int there = hosts.size(other);
            for (int member = 0; member < here; member++) {
                plan.copy(
                        rows.slice(member * size + hosts.ranksBefore(other), there),
                        parcel(spare, hosts, other, here).slice(member * there, there));
            }
        }
        new Parcels(
                        plan.leaders(),
                        other -> parcel(spare, hosts, other, here),
                        other -> parcel(rows, hosts, other, here))
                .sendStraight();
        for (int member = 0; member < here; member++) {
            for (int source = 0; source < size; source++) {
                plan.copy(rows.block(source * here + member), spare.block(member * size + source));
            }
            if (member > 0) {
                host.send(spare.slice(member * size, size), member);
            }
        }
        return spare;
    }

    /** {@return the blocks that pass between this host and another, ordered by sender and then by receiver} */
    private static Blocks parcel(Blocks all, Hosts hosts, int other, int here) {
        return all.slice(hosts.ranksBefore(other) * here, hosts.size(other) * here);
    }
}
