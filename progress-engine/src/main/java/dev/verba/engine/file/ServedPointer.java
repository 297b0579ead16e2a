package dev.verba.engine.file;

import dev.verba.engine.comm.Channel;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Operation;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A shared pointer that rank 0 keeps. Its progress thread answers the other ranks while it computes. */
final class ServedPointer implements SharedPointer {
    private final Channel channel;
    private final @Nullable Server server;
    private long position;

    ServedPointer(Channel channel, long position) {
        this.channel = channel;
        this.position = position;
        server = channel.rank() == 0 && channel.size() > 1 ? new Server() : null;
        if (server != null) {
            server.start();
            channel.services().progressThread().acquire();
        }
    }

    @Override
    public void add(FileOperation operation, long bytes, LongConsumer next) {
        long[] old = {position};
        if (channel.rank() == 0) {
            position += bytes;
        } else {
            operation.launch(channel.receiveArray(old, 0, FileOperation.POINTER_ANSWER_TAG));
            operation.launch(channel.sendArray(new long[] {bytes}, 0, FileOperation.POINTER_QUESTION_TAG));
        }
        operation.then(() -> next.accept(old[0]));
    }

    @Override
    public void close() {
        if (server != null) {
            server.stop();
            channel.services().progressThread().release();
        }
    }

    private final class Server extends Composite {
        private final long[] bytes = new long[1];
        private @Nullable Receive question;
        private int asker = Messenger.NOBODY;
        private boolean stopped;

        Server() {
            super(channel.services().messenger().progress());
        }

        @Override
        public void start() {
            begin();
            run();
        }

        @Override
        protected boolean startRound() {
            if (stopped) {
                return false;
            }
            if (asker != Messenger.NOBODY) {
                // Not adopted: an asker that is slow to take its answer must not hold up the rest.
                channel.sendArray(new long[] {position}, asker, FileOperation.POINTER_ANSWER_TAG)
                        .start();
                position += bytes[0];
            }
            Receive next = channel.receiveArray(bytes, Messenger.ANY, FileOperation.POINTER_QUESTION_TAG);
            question = next;
            launch(next);
            return true;
        }

        @Override
        protected void collect(Operation part) {
            asker = ((Receive) part).source();
            stopped |= part.failure() != null;
            question = null;
            part.recycle();
        }

        void stop() {
            stopped = true;
            if (question != null) {
                question.cancel();
            }
        }
    }
}
