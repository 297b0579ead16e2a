package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Ranks 4 and 1, in that order, face ranks 3, 2 and 0. */
class IntercommTest {
    private static final int[] FEW = {4, 1};
    private static final int[] MANY = {3, 2, 0};

    private static boolean amongFew() {
        return MPI.COMM_WORLD.getRank() % 3 == 1;
    }

    private static Intracomm side(Intracomm world) {
        return world.split(amongFew() ? 0 : 1, -world.getRank());
    }

    /** Each side's leader is its rank 1, and only the leaders have the peer communicator. */
    private static Intercomm connect(Intracomm world) {
        Intracomm side = side(world);
        Intracomm leaders = world.split(side.getRank() == 1 ? 0 : MPI.UNDEFINED, 0);
        return leaders.createIntercomm(side, 1, amongFew() ? 1 : 0, 7);
    }

    @Test
    void messagesGoToTheOtherGroupOnItAndItsDuplicates() {
        Cluster.simulated(5).run(world -> {
            Intercomm inter = connect(world);
            assertTrue(inter.isInter());
            assertArrayEquals(amongFew() ? FEW : MANY, Members.worldRanks(inter.getGroup()));
            Intercomm later = inter.iDup();
            Intercomm copy = inter.dup();
            later.getRequest().waitFor();
            for (Intercomm comm : List.of(inter, later, copy)) {
                Members.expectRemote(comm, amongFew() ? MANY : FEW);
            }
            assertEquals(MPI.CONGRUENT, Comm.compare(inter, copy));
            assertEquals(MPI.UNEQUAL, Comm.compare(inter, side(world)));
            copy.disconnect();
            assertTrue(Intercomm.getParent().isNull());
        });
    }

    @Test
    void mergePutsTheHighGroupLast() {
        Cluster.simulated(5).run(world -> {
            Intercomm inter = connect(world);
            Members.expect(inter.merge(amongFew()), 3, 2, 0, 4, 1);
            Members.expect(inter.merge(!amongFew()), 4, 1, 3, 2, 0);
            Members.expect(inter.merge(true), 3, 2, 0, 4, 1);
        });
    }

    @Test
    void splitAndCreateKeepWhatBothSidesHave() {
        Cluster.simulated(5).run(world -> {
            int rank = world.getRank();
            Intercomm inter = connect(world);
            Intercomm part = inter.split(rank == 2 ? 9 : 0, rank);
            assertEquals(rank == 2, part.isNull());
            if (rank != 2) {
                Members.expectRemote(part, amongFew() ? new int[] {0, 3} : new int[] {1, 4});
            }
            Intercomm created = inter.create(inter.getGroup().incl(amongFew() ? new int[] {1} : new int[] {2, 1}));
            assertEquals(rank >= 3, created.isNull());
            if (rank < 3) {
                Members.expectRemote(created, amongFew() ? new int[] {0, 2} : new int[] {1});
            }
            assertTrue(inter.create(amongFew() ? MPI.GROUP_EMPTY : inter.getGroup())
                    .isNull());
        });
    }

    @Test
    void aLeadersMistakeFailsItsWholeGroup() {
        Cluster.simulated(3).run(world -> {
            Errors.expect(MPI.ERR_ARG, () -> world.createIntercomm(world, 0, 1, 0));
            Errors.expect(MPI.ERR_ARG, () -> world.createIntercomm(world, 0, 3, 0));
            Errors.expect(MPI.ERR_ARG, () -> world.createIntercomm(world, 3, 0, 0), "local leader is 3");
            Intracomm low = world.create(world.getGroup().incl(new int[] {0, 1}));
            Intracomm high = world.create(world.getGroup().incl(new int[] {2, 1}));
            if (world.getRank() < 2) {
                Errors.expect(MPI.ERR_ARG, () -> world.createIntercomm(low, 0, 2, 0), "share no process");
            }
            if (world.getRank() > 0) {
                Errors.expect(MPI.ERR_ARG, () -> world.createIntercomm(high, 0, 0, 0), "share no process");
            }
        });
    }
}
