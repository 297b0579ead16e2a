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

    Schedule get(Method method, int root, boolean inPlace, boolean commutative, Way between, Way within) {
        int flags = (inPlace ? 1 : 0) | (commutative ? 2 : 0) | between.ordinal() << 2 | within.ordinal() << 4;
        long key = ((long) root << 16) | (method.ordinal() << 6) | flags;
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
        Shape shape = new Shape(root, inPlace, commutative, between, within);
        Schedule schedule = Planner.schedule(method.algorithm(), members, shape);
        entries[(home + (way < WAYS ? way : evictions++ & (WAYS - 1))) & (SLOTS - 1)] = new Entry(key, schedule);
        return schedule;
    }
}
