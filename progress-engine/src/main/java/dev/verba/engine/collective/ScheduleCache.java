package dev.verba.engine.collective;

import dev.verba.engine.collective.schedule.Participants;
import dev.verba.engine.collective.schedule.Planner;
import dev.verba.engine.collective.schedule.Schedule;
import dev.verba.engine.collective.schedule.Shape;
import dev.verba.engine.collective.schedule.Way;
import org.jspecify.annotations.Nullable;

/** The schedules that the communicators of one shape have used lately, so that a repeated call allocates nothing. */
final class ScheduleCache {
    private static final int SLOT_BITS = 6;
    private static final int SLOTS = 1 << SLOT_BITS;
    /** How many neighbouring slots may hold a schedule, so that two in steady use do not evict each other. */
    private static final int WAYS = 4;

    private record Entry(long key, Schedule schedule) {}

    final Participants members;
    private final @Nullable Entry[] entries = new Entry[SLOTS];
    private int evictions;

    ScheduleCache(Participants members) {
        this.members = members;
    }

    /** Takes the bytes of the vector, of an all-gather's whole row, or of an all-to-all's block. */
    Schedule get(Method method, int root, boolean inPlace, boolean commutative, long bytes) {
        Way between = Way.WHOLE;
        Way within = Way.WHOLE;
        int hopsBetween = 1;
        int hopsWithin = 1;
        if (method.hostAware) {
            between = MethodTable.betweenHosts(method, members.hosts(), bytes, commutative);
            within = MethodTable.withinHosts(method, members.hosts(), bytes, commutative);
        } else if (method == Method.ALL_TO_ALL_BRUCK) {
            hopsBetween = CostModel.forwardingHops(members.size(), bytes);
        } else if (method == Method.ALL_TO_ALL_RELAYED && members.hosts().areEquallyLarge()) {
            hopsBetween = MethodTable.hopsBetweenHosts(members.hosts(), bytes);
            hopsWithin = MethodTable.hopsWithinHosts(members.hosts(), bytes);
        }
        int flags = Shape.variant(between, within, hopsBetween, hopsWithin) << 2
                | (inPlace ? 1 : 0)
                | (commutative ? 2 : 0);
        long key = ((long) root << 32) | (method.ordinal() << 16) | flags;
        int home = (int) ((key * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS));
        int way = 0;
        for (; way < WAYS; way++) {
            Entry entry = entries[(home + way) & (SLOTS - 1)];
            if (entry == null) {
                break;
            }
            if (entry.key() == key) {
                return entry.schedule();
            }
        }
        Shape shape = new Shape(root, inPlace, commutative, between, within, hopsBetween, hopsWithin);
        Schedule schedule = Planner.schedule(method.algorithm(), members, shape);
        entries[(home + (way < WAYS ? way : evictions++ & (WAYS - 1))) & (SLOTS - 1)] = new Entry(key, schedule);
        return schedule;
    }
}
