package dev.verba.engine.group;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DirectoryTest {
    @Property(seed = "34", tries = 300)
    void aGroupNamesTheSameProcessesInAnotherJob(@ForAll Random random) {
        int[] sizes = random.ints(3, 1, 1 << random.nextInt(1, 8)).toArray();
        Directory sender = new Directory("a", sizes[0]);
        sender.admit("b", sizes[1]);
        sender.admit("c", sizes[2]);
        Directory receiver = new Directory("c", sizes[2]);
        receiver.admit("d", 7);
        ProcessGroup sent =
                Modelled.random(random, IntStream.of(sizes).sum(), 2).group();
        assertEquals(names(sender, sent), names(receiver, receiver.decode(sender.encode(sent))));
    }

    private static List<Directory.Name> names(Directory directory, ProcessGroup group) {
        return IntStream.range(0, group.size())
                .map(group::peer)
                .mapToObj(directory::name)
                .toList();
    }

    @Example
    void aRegularGroupTravelsInAFewBytes() {
        assertTrue(new Directory("job", 1_000_000).encode(new StridedGroup(0, 2, 500_000)).length < 64);
    }

    @Example
    void noTwoLeadersMintTheSameContext() {
        Set<Long> seen = new HashSet<>(Set.of(ContextMint.WORLD, ContextMint.SELF));
        for (String job : List.of("", "a", "b")) {
            for (int rank = 0; rank < 5; rank++) {
                ContextMint mint = new ContextMint(job, rank, 5);
                for (int i = 0; i < 100; i++) {
                    long context = mint.next();
                    assertEquals(0, context % ContextMint.CONTEXTS);
                    assertTrue(seen.add(context));
                }
            }
        }
    }

    @Example
    void aMintStopsBeforeItReachesAnotherJobsContexts() {
        ContextMint mint = new ContextMint("a", 3, 1 << 30);
        int minted = 0;
        for (; !mint.isExhausted(); minted++) {
            assertEquals(ContextMint.jobMark("a"), mint.next() >>> 44);
        }
        assertEquals(2046, minted);
    }

    @Example
    void aJobWithAKnownJobsMarkIsRefused() {
        Directory directory = new Directory("Aa", 2);
        assertFalse(directory.canAdmit("BB"));
        assertThrows(IllegalArgumentException.class, () -> directory.admit("BB", 2));
    }
}
