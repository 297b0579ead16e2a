package dev.verba.engine.file;

import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Operation;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A shared pointer that rank 0 keeps. Its progress thread answers the other ranks while it computes. */
final class ServedPointer implements SharedPointer {
    private final Team team;
    private final @Nullable Server server;
    private long position;

    ServedPointer(Team team, long position) {
        this.team = team;
        this.position = position;
        server = team.rank == 0 && team.size > 1 ? new Server() : null;
        if (server != null) {
            server.start();
            team.site.progressThread().acquire();
        }
    }

    @Override
    public void add(FileOperation operation, long bytes, LongConsumer next) {
        long[] old = {position};
        if (team.rank == 0) {
            position += bytes;
        } else {
            operation.launch(team.receive(old, 0, Team.POINTER_ANSWER_TAG));
            operation.launch(team.send(new long[] {bytes}, 0, Team.POINTER_QUESTION_TAG));
        }
        operation.then(() -> next.accept(old[0]));
    }

    @Override
    public void close() {
        if (server != null) {
            server.stop();
            team.site.progressThread().release();
        }
    }

    private final class Server extends Composite {
        private final long[] bytes = new long[1];
        private @Nullable Receive question;
        private int asker = Messenger.NOBODY;
        private boolean stopped;

        Server() {
            super(team.site.messenger().progress());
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
                team.send(new long[] {position}, asker, Team.POINTER_ANSWER_TAG).start();
                position += bytes[0];
            }
            Receive next = team.receive(bytes, Messenger.ANY, Team.POINTER_QUESTION_TAG);
            question = next;
            launch(next);
            return true;
        }

        @Override
        protected void collect(Operation part) {
            asker = ((Receive) part).source();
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
