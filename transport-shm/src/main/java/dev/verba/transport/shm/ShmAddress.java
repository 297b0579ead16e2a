package dev.verba.transport.shm;

import java.nio.ByteBuffer;

/**
 * What a rank publishes about its mailbox.
 *
 * @param token a random number that opens the mailbox, by which others know that they have found it
 * @param tokenAddress where the token is in the rank's own address space, or 0 if it allows no single copies
 */
record ShmAddress(long token, long pid, long tokenAddress) {
    static ShmAddress decode(byte[] bytes) {
        ByteBuffer fields = ByteBuffer.wrap(bytes);
        return new ShmAddress(fields.getLong(), fields.getLong(), fields.getLong());
    }

    byte[] encode() {
        return ByteBuffer.allocate(3 * Long.BYTES)
                .putLong(token)
                .putLong(pid)
                .putLong(tokenAddress)
                .array();
    }

    boolean allowsSingleCopy() {
        return tokenAddress != 0;
    }
}
