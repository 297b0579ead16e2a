package dev.verba.engine.transport.connect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Proves to each end of a socket that the other knows the job's secret, and which rank it is. Every message has a fixed
 * size, and the listener signs nothing for a caller who has not proved itself.
 *
 * <pre>
 * challenge  listener → caller   magic, nonce
 * answer     caller → listener   claim (caller's rank, listener's rank, round, nonce), HMAC(CALLER, challenge, claim)
 * proof      listener → caller   HMAC(LISTENER, challenge, claim)
 * </pre>
 */
final class Handshake {
    private static final String ALGORITHM = "HmacSHA256";
    private static final byte[] MAGIC = "VERBA/1\n".getBytes(US_ASCII);
    private static final byte CALLER = 1;
    private static final byte LISTENER = 2;
    private static final int NONCE_BYTES = 16;
    private static final int SIGNATURE_BYTES = 32;
    private static final int CLAIM_BYTES = 3 * Integer.BYTES + NONCE_BYTES;

    static final int CHALLENGE_BYTES = MAGIC.length + NONCE_BYTES;
    static final int ANSWER_BYTES = CLAIM_BYTES + SIGNATURE_BYTES;

    /** A caller who has proved itself, and is still owed the listener's proof. A round after 0 replaces a failed link, and one before 0 a watch. */
    record Caller(int rank, int round, ByteBuffer proof) {}

    private final int rank;
    private final int size;
    private final byte[] secret;

    // Made on first use: loading them takes tens of milliseconds, which a rank that makes no link need not pay.
    private @Nullable Mac mac;
    private @Nullable SecureRandom random;

    Handshake(int rank, int size, byte[] secret) {
        this.rank = rank;
        this.size = size;
        this.secret = secret;
    }

    byte[] challenge() {
        return ByteBuffer.allocate(CHALLENGE_BYTES).put(MAGIC).put(nonce()).array();
    }

    /** {@return who gave this answer, or null for a stranger} */
    @Nullable
    Caller check(byte[] challenge, byte[] answer) {
        byte[] claim = Arrays.copyOf(answer, CLAIM_BYTES);
        byte[] signature = Arrays.copyOfRange(answer, CLAIM_BYTES, ANSWER_BYTES);
        if (!MessageDigest.isEqual(sign(CALLER, challenge, claim), signature)) {
            return null;
        }
        ByteBuffer ranks = ByteBuffer.wrap(claim);
        int caller = ranks.getInt();
        int called = ranks.getInt();
        if (called != rank || caller == rank || caller < 0 || caller >= size) {
            return null;
        }
        return new Caller(caller, ranks.getInt(), ByteBuffer.wrap(sign(LISTENER, challenge, claim)));
    }

    /** Plays the caller's part, once the challenge has come. */
    void call(int peer, int round, byte[] challenge, SetupSocket conversation) throws IOException {
        byte[] claim = ByteBuffer.allocate(CLAIM_BYTES)
                .putInt(rank)
                .putInt(peer)
                .putInt(round)
                .put(nonce())
                .array();
        if (!Arrays.equals(challenge, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw new ProtocolException("another program, or another version of Verba, listens there");
        }
        conversation.write(ByteBuffer.allocate(ANSWER_BYTES)
                .put(claim)
                .put(sign(CALLER, challenge, claim))
                .flip());
        if (!MessageDigest.isEqual(sign(LISTENER, challenge, claim), conversation.read(SIGNATURE_BYTES))) {
            throw new ProtocolException("the listener there does not know this job's secret");
        }
    }

    private synchronized byte[] nonce() {
        if (random == null) {
            random = new SecureRandom();
        }
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        return nonce;
    }

    private synchronized byte[] sign(byte role, byte[] challenge, byte[] claim) {
        if (mac == null) {
            try {
                mac = Mac.getInstance(ALGORITHM);
                mac.init(new SecretKeySpec(secret, ALGORITHM));
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("Every Java platform has " + ALGORITHM, e);
            }
        }
        mac.update(role);
        mac.update(challenge);
        return mac.doFinal(claim);
    }
}
