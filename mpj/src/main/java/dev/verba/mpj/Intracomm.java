package dev.verba.mpj;

import org.jspecify.annotations.Nullable;

/** A communicator within one group. */
public class Intracomm extends Comm {
    Intracomm() {}

    /** {@return a communicator of the ranks that give this colour, in the order of their keys} UNDEFINED gets null. */
    public @Nullable Intracomm Split(int colour, int key) throws MPIException {
        int own = colour == Numbers.UNDEFINED ? mpi.MPI.UNDEFINED : colour & Integer.MAX_VALUE;
        return bind(new Intracomm(), intra().split(own, key));
    }

    /** {@return a communicator of the group} Only members need call this. The others get one whose {@code Rank} is -1. */
    public Intracomm Create(Group group) throws MPIException {
        Intracomm made = new Intracomm();
        if (bind(made, intra().createGroup(Group.core(group), 0)) == null) {
            made.foreignGroup = group;
            made.size = group.Size();
        }
        return made;
    }

    /** {@return what {@link #Create} would, but null outside the group} So mpiJava spells it. */
    public @Nullable Intracomm Creat(Group group) throws MPIException {
        Intracomm made = Create(group);
        return made.Is_null() ? null : made;
    }

    /** {@return a grid of the first ranks, or null on the others} */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return bind(new Cartcomm(), intra().createCart(dims, periods, reorder));
    }

    /** {@return a graph of the first ranks, or null on the others} */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        return bind(new Graphcomm(), intra().createGraph(index, edges, reorder));
    }
}
