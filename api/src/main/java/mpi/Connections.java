package mpi;

import dev.verba.engine.OtherJobs;
import dev.verba.engine.group.Communicator;
import dev.verba.engine.group.Directory;
import dev.verba.engine.group.Group;
import dev.verba.engine.transport.tie.Tie;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps other jobs connected for as long as a communicator, or an operation that it left behind, may need them. The lock is held. */
final class Connections {
    private final LocalRank rank;
    private final OtherJobs jobs;

    /** The members of communicators that were freed while transfers, which may be theirs, were pending. */
    private final List<Group> lingering = new ArrayList<>();

    Connections(LocalRank rank) {
        this.rank = rank;
        this.jobs = rank.engine.otherJobs();
    }

    static boolean spansJobs(LocalRank rank, Communicator communicator) {
        Group own = rank.world.communicator.group();
        return !own.containsAll(communicator.group()) || !own.containsAll(communicator.peers());
    }

    /** {@return whether it is an intercommunicator whose sides each lie in one job} All members agree. */
    static boolean isBetweenJobs(LocalRank rank, Communicator communicator) {
        Directory names = rank.engine.directory();
        Group remote = communicator.peers();
        return rank.world.communicator.group().containsAll(communicator.group())
                && IntStream.range(0, remote.size())
                                .mapToObj(member ->
                                        names.name(remote.peer(member)).job())
                                .distinct()
                                .count()
                        == 1;
    }

    private static Group members(Communicator communicator) {
        return communicator.group().union(communicator.peers());
    }

    void hold(Communicator communicator) {
        jobs.hold(members(communicator));
    }

    void free(Communicator communicator) {
        Group members = members(communicator);
        if (lingering.stream().anyMatch(earlier -> earlier.containsAll(members))) {
            jobs.release(members);
        } else {
            lingering.add(members);
        }
        releaseLingering();
    }

    void disconnect(Communicator communicator) {
        List<Tie> ties = jobs.ties(members(communicator));
        releaseLingering();
        jobs.release(members(communicator));
        jobs.disconnect(ties);
    }

    private void releaseLingering() {
        if (rank.messenger.pendingTransfers() == 0) {
            lingering.forEach(jobs::release);
            lingering.clear();
        }
    }
}
