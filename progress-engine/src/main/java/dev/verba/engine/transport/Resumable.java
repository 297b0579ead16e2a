package dev.verba.engine.transport;

import dev.verba.engine.memory.Registration;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A link's part in handing its traffic to another link after a failure. Such a link keeps each frame until the peer's end has
 * it, and goes on delivering the frames that have arrived, even after its failure, until it is released.
 */
public interface Resumable {
    /** A direct transfer that has not completed. Doing it again from its start does no harm. */
    record Unfinished(
            boolean read,
            Registration local,
            long address,
            long key,
            long peerAddress,
            long bytes,
            DirectAccess.Completion done) {
        /** {@return false if there is no room now} */
        public boolean tryOn(DirectAccess way) {
            return read
                    ? way.tryRead(local, address, key, peerAddress, bytes, done)
                    : way.tryWrite(local, address, key, peerAddress, bytes, done);
        }
    }

    /**
     * What a stopped link had still to do, oldest first.
     *
     * @param framesConfirmed how many frames the peer's end is known to have, though its polls may not have found them yet
     * @param frames all that were committed after those
     */
    record Remains(long framesConfirmed, List<byte[]> frames, List<Unfinished> transfers) {}

    /** {@return whether the transport knows of a second path between the two ends} */
    boolean hasOtherPath();

    /**
     * Stops the link, failed or not. It then sends nothing, lets the peer touch no memory, and reports no failure.
     *
     * @return null if it cannot be stopped, or if its failure would come again on any link
     */
    @Nullable
    Remains stop();

    long framesDelivered();

    /**
     * Like {@link SocketTransport#negotiate}, makes a link on which this one's limits, registrations and keys still hold. This
     * one has been released.
     */
    Link renew(Negotiation negotiation) throws TransportUnavailableException, IOException;

    /** {@return whether a key that was given out on this link now allows the access} It answers after the release too. */
    boolean permits(long key, long address, long bytes, boolean writing);
}
