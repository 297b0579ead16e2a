package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.group.Group;
import dev.verba.engine.p2p.Send;
import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.zip.CRC32;

/**
 * Makes communicators from groups alone. With no parent to carry them, its messages use the set-up context of
 * {@code COMM_SELF}, which is the same everywhere and otherwise idle. They name their sender by its rank in its job, and
 * their tag stands for that job and the string tag.
 */
final class FromGroups implements SetUp.Relay {
    private final LocalRank rank;
    private final String stringtag;

    private FromGroups(LocalRank rank, String stringtag) {
        this.rank = rank;
        this.stringtag = Mistake.requireGiven(stringtag, MPI.ERR_ARG, "stringtag");
        if (stringtag.length() > MPI.MAX_STRINGTAG_LEN) {
            throw new Mistake(
                    MPI.ERR_ARG,
                    "The string tag has " + stringtag.length() + " characters. Use at most " + MPI.MAX_STRINGTAG_LEN
                            + ".");
        }
    }

    static Intracomm intracomm(mpi.Group group, String stringtag, Info info, Errhandler errhandler) {
        return make(new Intracomm(), errhandler, rank -> {
            FromGroups maker = new FromGroups(rank, stringtag);
            Group members = mpi.Group.membersOf(group);
            if (members.size() == 0) {
                return new Intracomm();
            }
            CommState made = maker.among(members, errhandler);
            return made.bindChild(new Intracomm(), made.communicator, info, null);
        });
    }

    static Intercomm intercomm(
            mpi.Group localGroup,
            int localLeader,
            mpi.Group remoteGroup,
            int remoteLeader,
            String stringtag,
            Info info,
            Errhandler errhandler) {
        return make(new Intercomm(), errhandler, rank -> {
            FromGroups maker = new FromGroups(rank, stringtag);
            Group local = mpi.Group.membersOf(localGroup);
            if (local.size() == 0) {
                return new Intercomm();
            }
            Intercomm made = Bridging.connect(
                    maker.among(local, errhandler),
                    localLeader,
                    () -> maker.wayTo(mpi.Group.membersOf(remoteGroup), remoteLeader, local));
            made.state().hints = CommHints.DEFAULTS.with(info);
            return made;
        });
    }

    /** Errors go to the new communicator's handler, with a null handle. */
    private static <C extends Comm> C make(C none, Errhandler errhandler, Function<LocalRank, C> step) {
        LocalRank rank = LocalRank.current();
        try {
            Errhandler.suiting(none, errhandler);
        } catch (RuntimeException e) {
            throw rank.raise(e);
        }
        try (var _ = rank.enter()) {
            return step.apply(rank);
        } catch (RuntimeException | Error e) {
            throw errhandler.raise(rank, none, e);
        }
    }

    private CommState among(Group group, Errhandler errhandler) {
        int own = group.rankOf(rank.worldRank());
        if (own == Group.ABSENT) {
            throw new Mistake(MPI.ERR_GROUP, "This rank is not in the group. Call it only on the group's members.");
        }
        requireConnected(group);
        return new CommState(rank, SetUp.handDown(rank, group, own, this), errhandler, new Intracomm());
    }

    @Override
    public long receiveContext(int peer) {
        return ByteBuffer.wrap(receive(peer)).getLong();
    }

    @Override
    public void sendContext(int peer, long context) {
        byte[] bytes = ByteBuffer.allocate(Long.BYTES).putLong(context).array();
        SetUp.finish(rank.self, startSend(peer, bytes));
    }

    private void requireConnected(Group group) {
        if (!rank.world.communicator.group().containsAll(group)
                && !rank.engine.otherJobs().holdsAll(group)) {
            throw new Mistake(
                    MPI.ERR_GROUP,
                    "The group has ranks of a job that is no longer connected. Keep a communicator to it until this call.");
        }
    }

    private Bridging.Leaders wayTo(Group remote, int leader, Group local) {
        if (leader < 0 || leader >= remote.size()) {
            throw new Mistake(
                    MPI.ERR_ARG,
                    "The remote leader is " + leader + ", but the remote group's size is " + remote.size()
                            + ". Use one of its ranks.");
        }
        int peer = remote.peer(leader);
        if (local.rankOf(peer) != Group.ABSENT) {
            throw new Mistake(
                    MPI.ERR_ARG, "The remote leader is in the local group too. Use groups that share no process.");
        }
        requireConnected(Group.of(peer));
        return ours -> {
            Send send = startSend(peer, ours);
            byte[] theirs = receive(peer);
            SetUp.finish(rank.self, send);
            return theirs;
        };
    }

    private Send startSend(int peer, byte[] bytes) {
        Send send = rank.messenger.newSend();
        send.data().open(bytes, bytes.length, Datatype.planOf(MPI.BYTE), false);
        send.address(peer, rank.self.communicator.setUpContext(), rank.worldRank(), tagOf(rank.worldRank()), 0, false);
        send.start();
        return send;
    }

    private byte[] receive(int peer) {
        return SetUp.receiveBytes(rank.self, rank.engine.directory().name(peer).rank(), peer, tagOf(peer));
    }

    private int tagOf(int sender) {
        CRC32 sum = new CRC32();
        sum.update((rank.engine.directory().name(sender).job() + ":" + stringtag).getBytes(UTF_8));
        return (int) sum.getValue() & Integer.MAX_VALUE;
    }

    /** {@return the new communicator, which now belongs to the group's session} */
    static <C extends Comm> C inSessionOf(mpi.Group group, C made) {
        if (!made.isNull()) {
            made.state().sessionRoom = group.sessionRoom;
        }
        return made;
    }
}
