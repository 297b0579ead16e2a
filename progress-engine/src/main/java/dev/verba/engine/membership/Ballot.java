package dev.verba.engine.membership;

import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * What some members of an agreement have said, and in the end what all have decided. Counting a member twice changes
 * nothing, so a ballot can be sent again by another way. Members are named by their places in the agreement's group.
 */
public final class Ballot {
    /** The flags of the two sides of an intercommunicator, a half each. */
    private long flags;

    private final BitSet dead;
    private final BitSet acknowledged;

    /** No member is still in an earlier agreement than this. */
    long oldestOpen = Long.MAX_VALUE;

    /** Set by the member that decides, if they want a communicator. */
    long context;

    /** One member's own. */
    public Ballot(long flags, BitSet acknowledged) {
        this(flags, new BitSet(), acknowledged);
    }

    private Ballot(long flags, BitSet dead, BitSet acknowledged) {
        this.flags = flags;
        this.dead = dead;
        this.acknowledged = acknowledged;
    }

    /** {@return the bitwise AND of all flags} */
    public long flags() {
        return flags;
    }

    /** {@return those whom any member knew to be dead, among whom are all that gave no ballot} */
    public BitSet dead() {
        return dead;
    }

    /** {@return the first of the dead whom some member had not acknowledged, or -1} */
    public int firstUnacknowledged() {
        return dead.stream()
                .filter(member -> !acknowledged.get(member))
                .findFirst()
                .orElse(-1);
    }

    public long context() {
        return context;
    }

    void add(Ballot other) {
        flags &= other.flags;
        dead.or(other.dead);
        acknowledged.and(other.acknowledged);
        oldestOpen = Math.min(oldestOpen, other.oldestOpen);
    }

    byte[] encode() {
        byte[] deadBits = dead.toByteArray();
        byte[] acknowledgedBits = acknowledged.toByteArray();
        return ByteBuffer.allocate(3 * Long.BYTES + Integer.BYTES + deadBits.length + acknowledgedBits.length)
                .putLong(flags)
                .putLong(oldestOpen)
                .putLong(context)
                .putInt(deadBits.length)
                .put(deadBits)
                .put(acknowledgedBits)
                .array();
    }

    /** Takes the rest of the bytes. */
    static Ballot decode(ByteBuffer bytes) {
        long flags = bytes.getLong();
        long oldestOpen = bytes.getLong();
        long context = bytes.getLong();
        byte[] deadBits = new byte[bytes.getInt()];
        bytes.get(deadBits);
        Ballot ballot = new Ballot(flags, BitSet.valueOf(deadBits), BitSet.valueOf(bytes));
        ballot.oldestOpen = oldestOpen;
        ballot.context = context;
        return ballot;
    }
}
