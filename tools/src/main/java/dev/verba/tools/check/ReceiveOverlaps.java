package dev.verba.tools.check;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.TreeMap;
import mpi.tool.Footprint;
import org.jspecify.annotations.Nullable;

/** The memory of one rank's pending receives, of which no two may share a byte. Safe for any thread. */
final class ReceiveOverlaps {
    /** Bounds what requests that the program has dropped can keep alive. The oldest go unchecked. */
    private static final int MAX_CLAIMS = 1 << 16;

    /** Bounds the time of a receive that interleaves with very many others. */
    private static final int MAX_COMPARISONS = 256;

    /** Its serial tells apart those that begin at one place. */
    record Claim(long low, long serial) {}

    private record Receive(Footprint memory, CallLocation site) {}

    /** The claims in one array, or off the heap. */
    private static final class Home {
        final TreeMap<Claim, Receive> receives =
                new TreeMap<>(Comparator.comparingLong(Claim::low).thenComparingLong(Claim::serial));
        long widest;
    }

    private final Findings findings;
    private final int rank;
    private final IdentityHashMap<@Nullable Object, Home> homes = new IdentityHashMap<>();
    private final SequencedMap<Claim, Footprint> byAge = new LinkedHashMap<>();
    private long serial;

    ReceiveOverlaps(Findings findings, int rank) {
        this.findings = findings;
        this.rank = rank;
    }

    synchronized Claim claim(Footprint memory, CallLocation site) {
        Home home = homes.computeIfAbsent(memory.home(), _ -> new Home());
        int comparisons = 0;
        for (Receive other : home.receives
                .subMap(new Claim(memory.low() - home.widest + 1, 0), true, new Claim(memory.high() + 1, 0), false)
                .descendingMap()
                .values()) {
            if (comparisons++ == MAX_COMPARISONS) {
                break;
            }
            if (memory.overlaps(other.memory)) {
                findings.fail("two pending receives overlap on rank " + rank + ".\n  " + describe(other) + "\n  "
                        + describe(new Receive(memory, site))
                        + "\nGive each its own memory, or complete the first before starting the second.");
                break;
            }
        }
        Claim claim = new Claim(memory.low(), ++serial);
        home.receives.put(claim, new Receive(memory, site));
        home.widest = Math.max(home.widest, memory.high() - memory.low());
        byAge.put(claim, memory);
        if (byAge.size() > MAX_CLAIMS) {
            release(byAge.firstEntry().getKey());
        }
        return claim;
    }

    synchronized void release(Claim claim) {
        Footprint memory = byAge.remove(claim);
        Home home = memory == null ? null : homes.get(memory.home());
        if (memory != null && home != null) {
            home.receives.remove(claim);
            if (home.receives.isEmpty()) {
                homes.remove(memory.home());
            }
        }
    }

    private static String describe(Receive receive) {
        Footprint memory = receive.memory;
        String place = memory.home() == null
                ? "addresses 0x%x to 0x%x".formatted(memory.low(), memory.high() - 1)
                : "bytes " + memory.low() + " to " + (memory.high() - 1) + " of the array";
        return receive.site + " writes within " + place;
    }
}
