package dev.verba.transport.rdma;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Fails the links whose requests SoftRoCE has stopped working on. A card's timer ends every request, well or not. That driver's
 * timer can stop for good once a packet cannot leave the host, as when the port goes down behind an unacknowledged request or a
 * firewall refuses what is sent. No completion comes then, and no event for the queue pair.
 *
 * <p>It counts looks and not time, so that a rank which has computed or been suspended is not misled.
 */
final class StallWatch {
    static final long LOOK_INTERVAL_NANOS = Duration.ofSeconds(1).toNanos();

    /** A request there is at most 8 MiB, but it may share an emulated processor with hundreds of others. */
    private static final int FEWEST_LOOKS = 30;

    /** Four times the driver's own tries, whose failure would say more. */
    private static final int MOST_TIMEOUTS = 28;

    private final Card card;
    private final long mostLooks;
    private long lastLookNanos = System.nanoTime();
    private long rnrNaks;
    private long looksSinceRnrNak;

    StallWatch(Card card, long timeoutNanos) {
        this.card = card;
        mostLooks = Math.max(FEWEST_LOOKS, MOST_TIMEOUTS * timeoutNanos / LOOK_INTERVAL_NANOS);
    }

    void look(long nowNanos) {
        if (nowNanos - lastLookNanos < LOOK_INTERVAL_NANOS) {
            return;
        }
        lastLookNanos = nowNanos;
        @Nullable Lane[] lanes = card.links().slots();
        long longest = 0;
        for (Lane lane : lanes) {
            if (lane != null) {
                longest = Math.max(longest, lane.lookForProgress());
            }
        }
        if (longest < 2 || mayWaitForReceiver()) {
            return;
        }
        for (Lane lane : lanes) {
            if (lane != null && lane.looksWithoutProgress() >= mostLooks) {
                lane.link()
                        .fail(
                                true,
                                card.port().name() + " has left a request unfinished for " + mostLooks
                                        + " s: the path is lost; on a crowded host, raise "
                                        + RdmaParams.TIMEOUT.name());
            }
        }
    }

    /** A send that finds no receive is rightly tried for as long as the peer computes. */
    private boolean mayWaitForReceiver() {
        long before = rnrNaks;
        rnrNaks = card.device().rnrNaks(card.port().name().number());
        looksSinceRnrNak = rnrNaks == before ? looksSinceRnrNak + 1 : 0;
        return looksSinceRnrNak < mostLooks;
    }
}
