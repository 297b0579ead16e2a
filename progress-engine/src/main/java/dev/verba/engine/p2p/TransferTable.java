package dev.verba.engine.p2p;

import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives small, reused ids to the transfers that a peer's frames will name. */
final class TransferTable {
    /** A larger table is let go of when it is empty. */
    private static final int KEPT_IDS = 1 << 14;

    private @Nullable MessageTransfer[] transfers = new MessageTransfer[0];
    private int[] freeIds = new int[0];
    private int freeCount;

    int add(MessageTransfer transfer) {
        if (freeCount == 0) {
            grow();
        }
        int id = freeIds[--freeCount];
        transfers[id] = transfer;
        return id;
    }

    void replace(int id, MessageTransfer heir) {
        transfers[id] = heir;
    }

    void remove(int id) {
        transfers[id] = null;
        freeIds[freeCount++] = id;
        if (freeCount > KEPT_IDS && freeCount == transfers.length) {
            transfers = new MessageTransfer[0];
            freeIds = new int[0];
            freeCount = 0;
        }
    }

    /** {@return the transfer that a peer's frame names} */
    <T extends MessageTransfer> T get(int id, int peer, Class<T> end) {
        MessageTransfer transfer = id >= 0 && id < transfers.length ? transfers[id] : null;
        if (transfer == null || transfer.peerIndex != peer || !end.isInstance(transfer)) {
            throw new IllegalStateException("a frame names " + end.getSimpleName() + " " + id + ", which is unknown");
        }
        return end.cast(transfer);
    }

    boolean anyMatch(Predicate<MessageTransfer> test) {
        return Arrays.stream(transfers).anyMatch(transfer -> transfer != null && test.test(transfer));
    }

    private void grow() {
        int oldCount = transfers.length;
        transfers = Arrays.copyOf(transfers, Math.max(64, 2 * oldCount));
        freeIds = new int[transfers.length];
        for (int id = transfers.length - 1; id >= oldCount; id--) {
            freeIds[freeCount++] = id;
        }
    }
}
