import java.util.*;
import java.util.stream.*;
import mpi.*;

public class Communicators extends Habits {
    static int[] members(Group group) {
        return Group.Translate_ranks(group, from(0, group.Size()), world.Group());
    }

    static int sumOfRanks(Comm comm) {
        int[] sum = poisoned(1);
        comm.Allreduce(ints(rank), 0, sum, 0, 1, MPI.INT, MPI.SUM);
        return sum[0];
    }

    public static void groupsAreOrderedSets() {
        Group all = world.Group();
        Group some = all.Incl(ints(3, 1));
        Group rest = all.Excl(ints(3));
        some.free();
        same(ints(MPI.UNDEFINED, 1, MPI.UNDEFINED, 0)[rank], some.Rank());
        same(ints(3, 1, 0, 2), members(Group.Union(some, rest)));
        same(ints(1), members(Group.Intersection(some, rest)));
        same(ints(0, 2), members(Group.Difference(rest, some)));
        same(ints(3, 1, 0), members(all.Range_incl(new int[][] {{3, 1, -2}, {0, 0, 1}})));
        same(ints(1, 3), members(all.Range_excl(new int[][] {{0, 3, 2}})));
        same(ints(MPI.UNDEFINED, 1), Group.Translate_ranks(all, ints(0, 1), some));
        same(
                ints(MPI.IDENT, MPI.SIMILAR, MPI.UNEQUAL, MPI.IDENT),
                ints(
                        Group.Compare(all, world.Group()),
                        Group.Compare(all, Group.Union(some, rest)),
                        Group.Compare(all, some),
                        Group.Compare(MPI.GROUP_EMPTY, Group.Difference(all, all))));
        fails("GROUP_NULL", MPI.GROUP_NULL::Size);
    }

    public static void aFreedHandleStillWorks() {
        Intracomm copy = (Intracomm) world.clone();
        copy.Free();
        same(6, sumOfRanks(copy));
        same(
                ints(MPI.IDENT, MPI.CONGRUENT, MPI.SIMILAR, MPI.UNEQUAL),
                ints(
                        Comm.Compare(world, world),
                        Intracomm.Compare(world, copy),
                        Comm.Compare(world, world.Split(0, -rank)),
                        Comm.Compare(world, MPI.COMM_SELF)));
        same(List.of(MPI.UNDEFINED, false), List.of(copy.Topo_test(), copy.Test_inter()));
    }

    public static void splitTakesEqualKeysAndUndefined() {
        Intracomm part = world.Split(rank == 1 ? MPI.UNDEFINED : 5, 0);
        same(
                rank == 1 ? null : ints(Math.max(0, rank - 1), 5),
                part == null ? null : ints(part.Rank(), sumOfRanks(part)));
    }

    public static void createGivesOutsidersRankMinusOneAndNeedsOnlyMembers() {
        Group some = world.Group().Incl(ints(2, 1));
        same(ints(-1, 1, 0, -1)[rank], world.Create(some).Rank());
        same(rank == 0 || rank == 3, world.Creat(some) == null);
        if (some.Rank() >= 0) {
            same(3, sumOfRanks(world.Create(some)));
        } else {
            fails("this rank is not in it", world.Create(some)::Barrier);
        }
        fails("COMM_NULL", MPI.COMM_NULL::Rank);
    }

    public static void createIntercommIsCalledOnThePeerCommunicator() {
        Intercomm both = world.Create_intercomm(world.Split(rank == 0 ? 0 : 1, rank), 0, rank == 0 ? 1 : 0, 7);
        same(List.of(true, rank == 0 ? 3 : 1), List.of(both.Test_inter(), both.Remote_size()));
        same(rank == 0 ? ints(1, 2, 3) : ints(0), members(both.Remote_group()));
        Intercomm copy = (Intercomm) both.clone();
        String[] word = {"from " + rank};
        if (rank == 0) {
            copy.Send(word, 0, 1, MPI.OBJECT, 2, 0);
        } else if (rank == 3) {
            same(0, copy.Recv(word, 0, 1, MPI.OBJECT, MPI.ANY_SOURCE, 0).source);
            same("from 0", word[0]);
        }
        same(rank == 0 ? 6 : 0, sumOfRanks(both));
        int[] data = ints(50 + rank);
        both.Bcast(data, 0, 1, MPI.INT, rank == 0 ? 1 : rank == 2 ? MPI.ROOT : MPI.PROC_NULL);
        same(ints(rank == 0 ? 52 : 50 + rank), data);
        same(previous, both.Merge(rank == 0).Rank());
    }

    public static void gridsShiftAndSplit() {
        same(rank == 3, world.Create_cart(ints(3), new boolean[] {true}, false) == null);
        Cartcomm grid = (Cartcomm)
                world.Create_cart(ints(2, 2), new boolean[] {false, true}, true).clone();
        CartParms shape = grid.Get();
        same(
                new Object[] {ints(2, 2), new boolean[] {false, true}, ints(rank / 2, rank % 2)},
                new Object[] {shape.dims, shape.periods, shape.coords});
        same(
                ints(MPI.CART, 3, 1, 0),
                ints(grid.Topo_test(), grid.Rank(ints(1, -1)), grid.Coords(2)[0], grid.Coords(2)[1]));
        ShiftParms down = grid.Shift(0, 1);
        same(
                rank < 2 ? ints(MPI.PROC_NULL, rank + 2) : ints(rank - 2, MPI.PROC_NULL),
                ints(down.rank_source, down.rankDest));
        int[] got = poisoned(1);
        grid.Sendrecv(ints(rank), 0, 1, MPI.INT, down.rank_dest, 0, got, 0, 1, MPI.INT, down.rankSource, 0);
        same(ints(rank < 2 ? -9 : rank - 2), got);
        same(rank < 2 ? 1 : 5, sumOfRanks(grid.Sub(new boolean[] {false, true})));
        same(rank < 2 ? rank : MPI.UNDEFINED, grid.Map(ints(2), new boolean[1]));
    }

    public static void dimsCreateKeepsPresetEntries() {
        int[][] dims = {{0, 0}, {0, 3, 0}};
        Cartcomm.Dims_create(10, dims[0]);
        Cartcomm.Dims_create(24, dims[1]);
        same(new int[][] {{5, 2}, {4, 3, 2}}, dims);
    }

    public static void graphsKnowTheirNeighbours() {
        int[] index = {2, 3, 4, 6};
        int[] edges = {1, 3, 0, 3, 0, 2};
        Graphcomm graph = (Graphcomm) world.Create_graph(index, edges, false).clone();
        same(
                new Object[] {index, edges, ints(0, 2)},
                new Object[] {graph.Get().index, graph.Get().edges, graph.Neighbours(3)});
        same(ints(MPI.GRAPH, rank), ints(graph.Topo_test(), graph.Map(index, edges)));
    }
}
