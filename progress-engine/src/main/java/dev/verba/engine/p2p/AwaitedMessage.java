package dev.verba.engine.p2p;

import dev.verba.engine.progress.Condition;
import org.jspecify.annotations.Nullable;

/**
 * The one short message that the caller's thread is polling for, without having posted a receive. It is taken only if it comes
 * soon and is exactly as expected. In every other case the caller posts a {@link Receive} after all, which finds the message
 * among the unexpected ones, so errors, deaths and hopeless waits need no handling here.
 */
public final class AwaitedMessage implements Condition {
    /** Runs inside a poll, and must not throw. */
    public interface Taker {
        void take(long payload);
    }

    private final Messenger messenger;
    private @Nullable Taker taker;
    private long context;
    private int source;
    private int tag;
    private int stamp;
    private long bytes;
    private boolean taken;

    AwaitedMessage(Messenger messenger) {
        this.messenger = messenger;
    }

    /** {@return whether the taker has had the message} Never call it from inside a poll. */
    public boolean tryTake(long context, int source, int tag, int stamp, long bytes, Taker taker) {
        if (messenger.carefulUpTo != Messenger.NOBODY || messenger.peek(context, source, tag) != null) {
            return false;
        }
        this.context = context;
        this.source = source;
        this.tag = tag;
        this.stamp = stamp;
        this.bytes = bytes;
        this.taker = taker;
        taken = false;
        try {
            messenger.progress.pollBriefly(this);
        } finally {
            this.taker = null;
        }
        return taken;
    }

    @Override
    public boolean isMet() {
        return taker == null;
    }

    /** {@return whether an eager message that no posted receive wants is the awaited one, and has been taken} */
    boolean offer(long itsContext, int itsSource, int itsTag, int itsStamp, long payload, int itsBytes) {
        Taker waiting = taker;
        if (waiting == null || !matches(itsContext, itsSource, itsTag) || itsStamp != stamp || itsBytes != bytes) {
            return false;
        }
        taker = null;
        waiting.take(payload);
        taken = true;
        return true;
    }

    /** A message is being kept. If it is the awaited one, a later one must not overtake it. */
    void onKept(Arrival message) {
        if (matches(message.context, message.source, message.tag)) {
            taker = null;
        }
    }

    private boolean matches(long itsContext, int itsSource, int itsTag) {
        return itsTag == tag && itsContext == context && itsSource == source;
    }
}
