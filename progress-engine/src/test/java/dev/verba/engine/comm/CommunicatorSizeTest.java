package dev.verba.engine.comm;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.collective.CollectiveEngine;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.group.RankRanges;
import dev.verba.engine.params.Params;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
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
            new CollectiveEngine(own.messenger(), own.params(), peer -> peer / 16, _ -> false),
            own.directory(),
            own.contexts(),
            own.bufferedSends(),
            own.otherJobs());
    private final Communicator world = used(new Communicator(services, 0, ProcessGroup.range(0, RANKS), 0, null));

    @AfterEach
    void release() {
        engine.abandon();
    }

    @Test
    void aUsedDuplicateTakesUnderAKibibyte() {
        expectUnderAKibibyte(world, 2000, _ -> world.duplicate(services.mintContext()));
    }

    @Test
    void soDoesAFurtherStridedGroupThatLiesAlikeOnHosts() {
        IntFunction<Communicator> everyOtherHost = copy -> {
            RankRanges ranks = new RankRanges();
            ranks.add(0, 32 + 16 * copy, RANKS / 8192);
            return Objects.requireNonNull(
                    world.child(services.mintContext(), world.group().include(ranks.toGroup()), null, null));
        };
        expectUnderAKibibyte(used(everyOtherHost.apply(0)), 500, everyOtherHost);
    }

    @Test
    void soDoesAFurtherHalfOfTheWorld() {
        IntFunction<Communicator> evenRanks = _ -> {
            RankRanges ranks = new RankRanges();
            ranks.add(0, 2, RANKS / 2);
            return Objects.requireNonNull(world.child(services.mintContext(), ranks.toGroup(), null, null));
        };
        expectUnderAKibibyte(used(evenRanks.apply(0)), 200, evenRanks);
    }

    private static Communicator used(Communicator comm) {
        comm.channel().barrier().recycle();
        comm.channel().least(new long[] {7}).recycle();
        return comm;
    }

    private static void expectUnderAKibibyte(Communicator first, int copies, IntFunction<Communicator> make) {
        Object[] kept = new Object[copies];
        Arrays.setAll(kept, copy -> used(make.apply(copy)));
        long with = liveBytes();
        Arrays.fill(kept, first);
        long each = (with - liveBytes()) / copies;
        Reference.reachabilityFence(kept);
        assertTrue(each > 64 && each < 1024, each + " bytes each");
    }

    /** The serial collector leaves some dead objects in three collections out of four. */
    private static long liveBytes() {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < 4; i++) {
            System.gc();
            least = Math.min(
                    least,
                    Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
        }
        return least;
    }
}
