package dev.verba.disni;

import com.ibm.disni.verbs.IbvCQ;
import com.ibm.disni.verbs.IbvCompChannel;
import dev.verba.transport.rdma.verbs.CompletionChannel;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A completion channel. */
final class NotificationChannel extends IbvCompChannel {
    final Context device;
    final CompletionChannel channel;
    final ReferenceCount lifetime;

    private NotificationChannel(Context device, CompletionChannel channel) throws IOException {
        super(channel.descriptor().number(), device);
        this.device = device;
        this.channel = channel;
        lifetime = new ReferenceCount("completion channel", this::release, List.of());
    }

    static NotificationChannel create(Context context) throws IOException {
        try {
            return new NotificationChannel(context, context.device().createCompletionChannel());
        } catch (VerbsException e) {
            throw Failures.cannot("create a completion channel", e);
        }
    }

    /**
     * {@return whether any of its queues had an event in time}
     *
     * @param awaited only closing it matters, which ends the wait
     */
    boolean awaitEvent(@Nullable IbvCQ awaited, int timeoutMillis) throws IOException {
        long startNanos = System.nanoTime();
        do {
            checkOpen();
            if (awaited instanceof DisniCompletionQueue queue) {
                queue.checkOpen();
            }
            if (channel.descriptor().await(Timeout.nextSliceMillis(startNanos, timeoutMillis)) && takeEvent()) {
                return true;
            }
        } while (Timeout.nextSliceMillis(startNanos, timeoutMillis) > 0);
        return false;
    }

    private boolean takeEvent() throws IOException {
        synchronized (channel) {
            checkOpen();
            return channel.takeEvent();
        }
    }

    void checkOpen() throws IOException {
        lifetime.check(isOpen);
    }

    void destroy() throws IOException {
        close();
        lifetime.destroy();
    }

    private void release() {
        synchronized (channel) {
            channel.close();
        }
    }
}
