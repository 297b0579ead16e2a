package dev.verba.tools.check;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.WeakHashMap;

/** Counts the handles and requests that one rank has not given back, by where they came from. Safe for any thread. */
final class Leaks {
    /** Such as a "datatype" that has to be "freed". */
    record Origin(String kind, String duty, CallLocation site) {}

    private final Map<Origin, Long> counts = new LinkedHashMap<>();
    private final Map<Object, Origin> handles = new WeakHashMap<>();

    synchronized void made(Object identity, String kind, CallLocation site) {
        Origin origin = new Origin(kind, kind.equals("file") ? "closed" : "freed", site);
        if (handles.putIfAbsent(identity, origin) == null) {
            counts.merge(origin, 1L, Long::sum);
        }
    }

    synchronized void freed(Object identity) {
        Origin origin = handles.remove(identity);
        if (origin != null) {
            counts.merge(origin, -1L, Long::sum);
        }
    }

    /** Counts a request that has started, with 1, or ended, with -1. */
    synchronized void active(CallLocation site, long change) {
        counts.merge(new Origin("request", "completed", site), change, Long::sum);
    }

    synchronized void warn(Findings findings) {
        counts.forEach((origin, count) -> {
            if (count > 0) {
                findings.warn(ReportText.count(count, origin.kind) + " from " + origin.site
                        + (count == 1 ? " was" : " were") + " not " + origin.duty + " before Finalize.");
            }
        });
    }
}
