package dev.verba.tools.check;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.tool.Inspector.Members;

/** Ranks that make collective calls together: a communicator, a window, a file or a persistent collective. */
final class Scope {
    /** Odd, so that different numbers give different ids. */
    private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

    final long id;

    /** Whom a call's ranks stand for, in the world. */
    final List<Integer> peers;

    final List<Integer> members;
    final int leader;

    /** 0 within one group; between two, 1 in the leader's and 2 in the other. */
    final int side;

    volatile String name;

    /** Guarded by the state lock. */
    long collectivesEntered;

    private final Members groups;

    Scope(Members groups, String name) {
        this.groups = groups;
        this.name = name;
        id = groups.id();
        boolean oneGroup = groups.remote().isEmpty();
        peers = oneGroup ? groups.local() : groups.remote();
        members = oneGroup
                ? peers
                : Stream.concat(groups.local().stream(), peers.stream()).toList();
        leader = Collections.min(members);
        side = oneGroup ? 0 : groups.local().contains(leader) ? 1 : 2;
    }

    /** {@return the scope of the starts of the persistent collective that was made by that call} */
    Scope ofStarts(CollectiveId made) {
        // The library's own ids are multiples of 8.
        long derived = (id * SPREAD + made.number() + 1) * SPREAD * 8 + 7;
        return new Scope(new Members(derived, groups.local(), groups.remote()), name);
    }

    /** {@return whether some members are in another job, whose tool this one cannot reach} */
    boolean spansJobs() {
        return leader == MPI.UNDEFINED;
    }

    /** {@return "rank 5", with what the program calls it here if that differs} */
    String nameOf(int peer) {
        int world = peers.get(peer);
        return "rank " + world + (world == peer ? "" : " (" + peer + " in the communicator)");
    }
}
