package dev.verba.engine.membership;

import dev.verba.engine.group.Directory;
import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.p2p.Messenger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * Spreads the news that a communicator has been revoked, as Bouteiller and others do (EuroMPI 2015). A rank that hears it
 * first tells the members ±1, ±2, ±4 and so on places away. It also keeps the next living member told, whoever dies, so the
 * ring never breaks. The notice names the members, so a rank that has freed the communicator, or has yet to make it, passes it
 * on all the same.
 *
 * <p>Cost: at most ⌈lg p⌉ rounds, and 2·⌈lg p⌉ messages from each rank.
 */
public final class Revocations {
    public static final int TOPIC = 1;

    /** So many are remembered, which is long after each has reached every member. */
    private static final int REMEMBERED = 1 << 10;

    private final class Notice {
        final byte[] bytes;
        final ProcessGroup members;
        final int place;
        final Set<Integer> told = new HashSet<>();

        Notice(byte[] bytes, ProcessGroup members, int teller) {
            this.bytes = bytes;
            this.members = members;
            this.place = members.rankOf(ownPeer);
            told.add(ownPeer);
            told.add(teller);
        }

        void spread() {
            for (long step = 1; step < members.size(); step *= 2) {
                tell(step);
                tell(-step);
            }
            tellSuccessor();
        }

        void tellSuccessor() {
            for (int step = 1; step < members.size() && !tell(step); ) {
                step++;
            }
        }

        /** {@return whether the member so many places on can be reached} */
        private boolean tell(long step) {
            int peer = members.peer(Math.floorMod(place + step, members.size()));
            boolean reachable = messenger.mayReach(peer);
            if (reachable && told.add(peer)) {
                messenger.notices().post(peer, TOPIC, bytes);
            }
            return reachable;
        }
    }

    private final Messenger messenger;
    private final Directory directory;
    private final int ownPeer;
    private final LongConsumer listener;
    private final SequencedMap<Long, Notice> recent = new LinkedHashMap<>();

    /** The listener gets the context of each communicator that is revoked. */
    public Revocations(Messenger messenger, Directory directory, int ownPeer, LongConsumer listener) {
        this.messenger = messenger;
        this.directory = directory;
        this.ownPeer = ownPeer;
        this.listener = listener;
    }

    public void revoke(long context, ProcessGroup members) {
        byte[] group = directory.encode(members);
        byte[] bytes = ByteBuffer.allocate(Long.BYTES + group.length)
                .putLong(context)
                .put(group)
                .array();
        learn(context, new Notice(bytes, members, ownPeer));
    }

    public void hear(int peer, ByteBuffer notice) {
        long context = notice.getLong();
        if (!recent.containsKey(context)) {
            byte[] bytes = new byte[notice.rewind().remaining()];
            notice.get(bytes);
            ProcessGroup members = directory.decode(Arrays.copyOfRange(bytes, Long.BYTES, bytes.length));
            learn(context, new Notice(bytes, members, peer));
        }
    }

    private void learn(long context, Notice notice) {
        recent.put(context, notice);
        if (recent.size() > REMEMBERED) {
            recent.pollFirstEntry();
        }
        notice.spread();
        listener.accept(context);
    }

    /** A peer has died. */
    public void mend() {
        recent.values().forEach(Notice::tellSuccessor);
    }
}
