package dev.verba.engine.comm;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.collective.CollectiveEngine;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.group.RankRanges;
import dev.verba.engine.params.Params;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Rank 0 of a million, with 16 on each host. Its collectives are planned, which makes all that they keep, but not run. */
@Tag("slow")
class CommunicatorSizeTest {
    private static final int RANKS = 1 << 20;

    private final Engine engine = Engine.join(
            new ThreadJob(1).bootstrap(0), Params.of(Map.of("btl", "self")), new Diagnostics(0, System.err::println));
    private final RankServices own = engine.services();
    private final RankServices services = new RankServices(
            own.messenger(),
            own.progress(),
            own.progressThread(),
            own.bootstrap(),
            own.params(),
            own.diagnostics(),
            new CollectiveEngine(own.messenger(), own.params(), own.diagnostics(), peer -> peer / 16, _ -> false),
            own.directory(),
            own.contexts(),
            own.bufferedSends(),
            own.recovery(),
            own.otherJobs());
    private final Communicator world = used(new Communicator(services, 0, ProcessGroup.range(0, RANKS), 0, null));

    @AfterEach
    void release() {
        engine.abandon();
    }

    @Test
    void aUsedDuplicateTakesUnderAKibibyte() throws JMException {
        expectUnder(1024, world, 2000, _ -> world.duplicate(services.mintContext()));
    }

    /** It plans schedules of its own, which grow with the logarithm of its size, but needs no table of hosts. */
    @Test
    void aStridedGroupOfANewShapeTakesAFewKibibytes() throws JMException {
        expectUnder(8 << 10, world, 100, copy -> evenRanks(RANKS / 2 - 8 * copy));
    }

    @Test
    void aStridedGroupOfAKnownShapeTakesUnderAKibibyte() throws JMException {
        expectUnder(1024, used(evenRanks(RANKS / 2)), 200, _ -> evenRanks(RANKS / 2));
    }

    private Communicator evenRanks(int size) {
        RankRanges ranks = new RankRanges();
        ranks.add(0, 2, size);
        return Objects.requireNonNull(world.child(services.mintContext(), ranks.toGroup(), null, null));
    }

    private static Communicator used(Communicator comm) {
        comm.channel().barrier().recycle();
        comm.channel().least(new long[] {7}).recycle();
        return comm;
    }

    private static void expectUnder(int bytes, Communicator first, int copies, IntFunction<Communicator> make)
            throws JMException {
        Object[] kept = new Object[copies];
        Arrays.setAll(kept, copy -> used(make.apply(copy)));
        var _ = liveBytes(); // The first call keeps much.
        long with = liveBytes();
        Arrays.fill(kept, first);
        try {
            long each = (with - liveBytes()) / copies;
            assertTrue(each > 64 && each < bytes, each + " bytes each");
        } finally {
            Reference.reachabilityFence(kept);
        }
    }

    /** The heap's own figure would include the gaps that a collector leaves, which the histogram shows as fillers. */
    private static long liveBytes() throws JMException {
        String histogram = (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "gcClassHistogram",
                        new Object[] {null},
                        new String[] {String[].class.getName()});
        return histogram
                .lines()
                .map(line -> line.strip().split(" +", -1))
                .filter(row -> row[0].endsWith(":") && !row[3].contains("Filler"))
                .mapToLong(row -> Long.parseLong(row[2]))
                .sum();
    }
}
