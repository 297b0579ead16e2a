package dev.verba.engine.transport;

import dev.verba.datatype.memory.UserMemory;
import dev.verba.engine.memory.Registration;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves contiguous off-heap memory to or from a link's peer without frames. Transfers may be of any size. Like its
 * link, it never waits for the peer. A transfer that fails is reported as the failure of the link.
 */
public interface DirectAccess {
    /** Told once, during the call that started the transfer or during a later poll. May call the link. */
    interface Completion {
        void transferred();
    }

    /** {@return the size from which a direct transfer beats frames} */
    long minBytes();

    /**
     * {@return the size from which a write between the engine's own registered slabs beats frames, or 0 if none does} Both ends
     * agree on it. The link's writes then complete in the order in which they were started.
     */
    default int minPieceBytes() {
        return 0;
    }

    /**
     * {@return how many of a message's bytes the receiver should read; the sender writes the rest} A transport that
     * cannot read returns 0.
     */
    long bytesToRead(long messageBytes);

    /**
     * Lets this link's transfers, ours and the peer's, use a range.
     *
     * @param scope the lifetime of the memory; equal scopes that are alive mean the same pages
     * @param writable whether transfers will write to the range, or only read it
     * @return null if it cannot be done now, in which case the caller uses frames
     */
    @Nullable
    Registration register(long address, long bytes, MemorySegment.Scope scope, boolean writable);

    /** The same for the next bytes of a user's off-heap buffer. Asking for its scope allocates, which some can avoid. */
    default @Nullable Registration register(UserMemory data, long bytes, boolean writable) {
        return register(data.rawAddress(), bytes, Objects.requireNonNull(data.scope()), writable);
    }

    /**
     * Starts copying from a range that the peer has registered. Completes when the bytes are here.
     *
     * @return false, having done nothing, if there is no room now
     */
    boolean tryRead(Registration local, long address, long rkey, long peerAddress, long bytes, Completion done);

    /**
     * Starts copying to a range that the peer has registered. Completes when the local range is free again; a frame
     * committed after that reaches the peer after the bytes.
     *
     * @return false, having done nothing, if there is no room now
     */
    boolean tryWrite(Registration local, long address, long rkey, long peerAddress, long bytes, Completion done);

    /**
     * {@return whether this link can serve a window with no help from its owner} It then reads as well as writes, and a
     * read completes only after the writes that were started before it are in the peer's memory.
     */
    default boolean isOneSided() {
        return false;
    }

    /**
     * Lets transfers read and write exactly this range, on every link of this transport. Unlike one from {@link
     * #register}, the key is shared with nothing else, and stops working when it is released.
     *
     * @return null if it cannot be done
     */
    default @Nullable Registration expose(long address, long bytes) {
        return null;
    }

    /** {@return the key by which this link's peer names a range from {@link #expose}} It may differ between links. */
    default long keyOf(Registration exposed) {
        return exposed.key();
    }
}
