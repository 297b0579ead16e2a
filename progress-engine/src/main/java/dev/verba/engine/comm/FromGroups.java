package dev.verba.engine.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.membership.LeaderLink;
import dev.verba.engine.p2p.BufferedSends;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Makes communicators from groups alone. With no parent to carry them, its messages use the channel of
 * {@code COMM_SELF}, which is the same everywhere and otherwise idle. They name their sender by its rank in its job, and
 * their tag stands for that job and the string tag.
 */
public final class FromGroups {
    public static final int MAX_TAG_CHARS = 1024;

    private final Communicator self;
    private final RankServices services;
    private final String stringtag;

    public FromGroups(Communicator self, String stringtag) {
        this.self = self;
        this.services = self.services;
        this.stringtag = Mistake.requireGiven(stringtag, ErrorClass.ARG, "stringtag");
        if (stringtag.length() > MAX_TAG_CHARS) {
            throw new Mistake(
                    ErrorClass.ARG,
                    "The string tag has " + stringtag.length() + " characters. Use at most " + MAX_TAG_CHARS + ".");
        }
    }

    /** {@return a communicator in the session that has that room, or null if the group is empty} */
    public @Nullable Communicator intracomm(ProcessGroup group, @Nullable BufferedSends session) {
        return group.size() == 0 ? null : among(group).open(session, null);
    }

    /** The same for two groups. Only the local leader asks for the remote one. */
    public @Nullable Communicator intercomm(
            ProcessGroup local,
            int leader,
            Supplier<ProcessGroup> remote,
            int remoteLeader,
            @Nullable BufferedSends session) {
        return local.size() == 0
                ? null
                : Bridging.connect(among(local), leader, () -> wayTo(remote.get(), remoteLeader, local), session);
    }

    private Communicator among(ProcessGroup group) {
        int own = group.rankOf(services.bootstrap().rank());
        if (own == ProcessGroup.ABSENT) {
            throw new Mistake(ErrorClass.GROUP, "This rank is not in the group. Call it only on the group's members.");
        }
        requireConnected(group);
        long context = Subsets.handDown(self.channel(), group, own, this::sourceOf, this::tagOf);
        return new Communicator(services, context, group, own, null);
    }

    private void requireConnected(ProcessGroup group) {
        if (!self.isOwnJobs(group) && !services.otherJobs().get().holdsAll(group)) {
            throw new Mistake(
                    ErrorClass.GROUP,
                    "The group has ranks of a job that is no longer connected. Keep a communicator to it until this call.");
        }
    }

    private LeaderLink wayTo(ProcessGroup remote, int leader, ProcessGroup local) {
        if (leader < 0 || leader >= remote.size()) {
            throw new Mistake(
                    ErrorClass.ARG,
                    "The remote leader is " + leader + ", but the remote group's size is " + remote.size()
                            + ". Use one of its ranks.");
        }
        int peer = remote.peer(leader);
        if (local.rankOf(peer) != ProcessGroup.ABSENT) {
            throw new Mistake(
                    ErrorClass.ARG, "The remote leader is in the local group too. Use groups that share no process.");
        }
        requireConnected(ProcessGroup.of(peer));
        Channel channel = self.channel();
        int own = services.bootstrap().rank();
        return ours -> channel.swap(channel.sendAs(own, ours, peer, tagOf(own)), sourceOf(peer), peer, tagOf(peer));
    }

    private int sourceOf(int sender) {
        return services.directory().name(sender).rank();
    }

    private int tagOf(int sender) {
        CRC32 sum = new CRC32();
        sum.update((services.directory().name(sender).job() + ":" + stringtag).getBytes(UTF_8));
        return (int) sum.getValue() & Integer.MAX_VALUE;
    }
}
