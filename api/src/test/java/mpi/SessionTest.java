package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class SessionTest {
    private static Session open() {
        return Session.init(MPI.INFO_NULL, MPI.ERRORS_RETURN);
    }

    private static int classOf(Executable call) {
        return assertThrows(MPIException.class, call).getErrorClass();
    }

    @Test
    void aSessionsRoomServesItsOwnCommunicatorsOnly() {
        Cluster.simulated(1).run(world -> {
            try (Session session = open()) {
                Group alone = Group.fromSessionPset(session, "mpi://WORLD").incl(new int[] {0});
                Intracomm own = Comm.createFromGroup(alone, "room", MPI.INFO_NULL, MPI.ERRORS_RETURN)
                        .dup();
                byte[] room = new byte[20_000 + MPI.BSEND_OVERHEAD];
                session.attachBuffer(room);
                int[] data = Ints.array(5000, i -> i);
                assertEquals(MPI.ERR_BUFFER, classOf(() -> world.bSend(data, 5000, MPI.INT, 0, 0)));
                own.bSend(data, 5000, MPI.INT, 0, 0);
                Request flushed = session.iFlushBuffer();
                assertEquals(false, flushed.test());
                int[] in = new int[5000];
                own.recv(in, 5000, MPI.INT, 0, 0);
                flushed.waitFor();
                session.flushBuffer();
                assertEquals(4999, in[4999]);
                assertEquals(room, session.detachBuffer());
            }
        });
    }

    @Test
    void namesItsProcessSetsAndHints() {
        Cluster.simulated(3).seeds(1).run(world -> {
            Info hints = new Info();
            hints.set("thread_level", "MPI_THREAD_FUNNELED");
            try (Session first = Session.init(hints, MPI.ERRORS_RETURN);
                    Session second = open()) {
                assertEquals("MPI_THREAD_FUNNELED", first.getInfo().get("thread_level"));
                assertEquals("MPI_THREAD_MULTIPLE", second.getInfo().get("thread_level"));
                assertEquals(2, first.getNumPsets(MPI.INFO_NULL));
                assertEquals(
                        "3",
                        first.getPsetInfo(first.getNthPset(MPI.INFO_NULL, 0)).get("mpi_size"));
                assertEquals(
                        "1",
                        first.getPsetInfo(first.getNthPset(MPI.INFO_NULL, 1)).get("mpi_size"));
                assertEquals(MPI.IDENT, Group.compare(world.getGroup(), Group.fromSessionPset(first, "mpi://WORLD")));
                assertEquals(
                        MPI.IDENT,
                        Group.compare(MPI.COMM_SELF.getGroup(), Group.fromSessionPset(second, "mpi://SELF")));
            }
        });
    }

    @Test
    void mistakesGoToTheirOwnHandlers() {
        Cluster.simulated(2).seeds(1).fatal().run(world -> {
            List<Integer> heard = new ArrayList<>();
            Session session = Session.init(
                    MPI.INFO_NULL, Session.createErrhandler((_, error) -> heard.add(error.getErrorClass())));
            assertEquals(MPI.ERR_ARG, classOf(() -> session.getNthPset(MPI.INFO_NULL, 2)));
            assertEquals(MPI.ERR_ARG, classOf(() -> Group.fromSessionPset(session, "mpi://NOBODY")));
            session.callErrhandler(MPI.ERR_OTHER);
            session.Finalize();
            assertEquals(MPI.ERR_SESSION, classOf(session::Finalize));
            assertEquals(List.of(MPI.ERR_ARG, MPI.ERR_ARG, MPI.ERR_OTHER, MPI.ERR_SESSION), heard);

            Group other = world.getGroup().excl(new int[] {world.getRank()});
            assertEquals(
                    MPI.ERR_GROUP, classOf(() -> Comm.createFromGroup(other, "", MPI.INFO_NULL, MPI.ERRORS_RETURN)));
            assertTrue(Comm.createFromGroup(MPI.GROUP_EMPTY, "", MPI.INFO_NULL, MPI.ERRORS_RETURN)
                    .isNull());
        });
    }

    @Test
    void overlappingGroupsCanShareAStringTag() {
        Cluster.simulated(6).run(world -> {
            for (int[] ranks : new int[][] {{0, 5}, {1, 5}, {4, 3, 2, 1, 0, 5}, {2}, {3, 5, 0}}) {
                Group group = world.getGroup().incl(ranks);
                if (group.getRank() != MPI.UNDEFINED) {
                    Intracomm comm = Comm.createFromGroup(group, "same", MPI.INFO_NULL, MPI.ERRORS_RETURN);
                    int[] members = new int[ranks.length];
                    comm.allGather(new int[] {world.getRank()}, 1, MPI.INT, members, 1, MPI.INT);
                    assertArrayEquals(ranks, members);
                }
            }
        });
    }

    @Test
    void twoGroupsMakeAnIntercommunicator() {
        Cluster.simulated(5).run(world -> {
            int[][] sides = {{4, 2, 0}, {1, 3}};
            int side = world.getRank() % 2;
            Intercomm both = Intercomm.createFromGroups(
                    world.getGroup().incl(sides[side]),
                    1,
                    world.getGroup().incl(sides[1 - side]),
                    1,
                    "bridge",
                    MPI.INFO_NULL,
                    MPI.ERRORS_RETURN);
            int[] remote = new int[both.getRemoteSize()];
            both.allGather(new int[] {world.getRank()}, 1, MPI.INT, remote, 1, MPI.INT);
            assertArrayEquals(sides[1 - side], remote);
        });
    }

    @Test
    void anEmptyGroupOnEitherSideGivesNullWithNoOtherRank() {
        Cluster.simulated(2).run(world -> {
            Group all = world.getGroup();
            Group none = Group.difference(all, all);
            if (world.getRank() == 1) {
                for (Group[] sides : new Group[][] {{all, MPI.GROUP_EMPTY}, {all, none}, {none, all}, {none, none}}) {
                    assertTrue(
                            Intercomm.createFromGroups(sides[0], 0, sides[1], 0, "", MPI.INFO_NULL, MPI.ERRORS_RETURN)
                                    .isNull());
                }
            }
        });
    }

    @Test
    void whatComesOfGroupsKnowsTheTagLimit() {
        Cluster.simulated(2).run(world -> {
            try (Session session = open()) {
                Group all = Group.fromSessionPset(session, "mpi://WORLD");
                Group own = Group.fromSessionPset(session, "mpi://SELF");
                Intracomm comm = Comm.createFromGroup(all, "all", MPI.INFO_NULL, MPI.ERRORS_RETURN);
                Intercomm both = Intercomm.createFromGroups(
                        own, 0, Group.difference(all, own), 0, "both", MPI.INFO_NULL, MPI.ERRORS_RETURN);
                for (Comm made : List.of(comm, comm.dup(), comm.split(0, 0), both, both.merge(false))) {
                    assertEquals(Integer.MAX_VALUE, made.getAttr(MPI.TAG_UB));
                    assertEquals(null, made.getAttr(MPI.LASTUSEDCODE));
                }
            }
        });
    }
}
