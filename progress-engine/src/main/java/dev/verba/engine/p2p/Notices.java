package dev.verba.engine.p2p;

import dev.verba.datatype.Plan;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Messages between engines that no receive awaits: each is taken as it comes, and handed to a reader. So a rank hears them
 * whatever call it is in, and whether or not it still has the communicator that they speak of.
 */
public final class Notices {
    /** The last of the contexts of {@code COMM_SELF}, which no communicator uses. */
    public static final long CONTEXT = 15;

    /** It runs outside any transport's poll, and never hears from a peer that is known to be dead. */
    public interface Reader {
        void read(int peer, int topic, ByteBuffer notice);
    }

    private final Messenger messenger;
    private @Nullable Reader reader;

    Notices(Messenger messenger) {
        this.messenger = messenger;
    }

    public void serve(Reader chosen) {
        reader = chosen;
    }

    /** {@return a send, ready to start, of bytes that will not change} */
    public Send to(int peer, int topic, byte[] notice) {
        Send send = messenger.newSend();
        send.address(peer, CONTEXT, 0, topic, 0, false);
        send.data().open(notice, notice.length, bytes(), false);
        return send;
    }

    /** Sends a notice for which nobody waits. */
    public void post(int peer, int topic, byte[] notice) {
        Send send = to(peer, topic, notice);
        send.start();
        send.whenComplete(send::recycle);
    }

    void take(Arrival message) {
        int peer = message.peer;
        int topic = message.tag;
        byte[] notice = new byte[Math.toIntExact(message.bytes)];
        Receive receive = messenger.newReceive();
        receive.data().open(notice, notice.length, bytes(), true);
        receive.start(message);
        receive.whenComplete(() -> {
            receive.recycle();
            messenger.failures().after(Duration.ZERO, () -> {
                if (reader != null && !messenger.failures().isDead(peer)) {
                    reader.read(peer, topic, ByteBuffer.wrap(notice));
                }
            });
        });
    }

    private static Plan bytes() {
        return Type.of(Primitive.BYTE).compile();
    }
}
