package dev.verba.engine.bootstrap.mpiexec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.engine.bootstrap.Exit;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.os.HelperThread;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Ends a rank whose {@code mpiexec} has died, and sends its stacks to one that asks. It naps between looks at an idle connection instead of waiting in a
 * read, because a thread in a native call holds up the JVM's exit for 300 ms.
 */
final class Lifeline implements Runnable {
    private static final long NAP_NANOS = 250_000_000;

    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private final Ticket ticket;

    private Lifeline(Ticket ticket) {
        this.ticket = ticket;
    }

    /** Only the first call does anything. */
    static void start(Ticket ticket) {
        if (STARTED.getAndSet(true)) {
            return;
        }
        JobGuard guard =
                new JobGuard(ticket.rank(), (status, message) -> MpiexecLine.abort(ticket, status, message), true);
        new HelperThread("verba-lifeline", (_, failure) -> guard.endJob(failure), new Lifeline(ticket)).start();
    }

    /** Does what the launcher would have done for this rank at the end of the job. */
    static void cleanUpAlone(Ticket ticket) {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        JobFiles.remove(ticket.job().id());
    }

    @Override
    public void run() {
        do {
            nap();
        } while (!awaitDeath());
        try {
            cleanUpAlone(ticket);
        } finally {
            Exit.halt(1);
        }
    }

    /** {@return false if the watch broke off for some other reason, such as a lack of descriptors} */
    private boolean awaitDeath() {
        try (SocketChannel channel = SocketChannel.open(ticket.launcher())) {
            channel.write(ByteBuffer.wrap(ticket.greeting()));
            channel.write(ByteBuffer.wrap("cmd=lifeline\n".getBytes(US_ASCII)));
            channel.configureBlocking(false);
            ByteBuffer answer = ByteBuffer.allocate(64);
            for (int count; (count = channel.read(answer.clear())) >= 0; nap()) {
                if (count > 0) {
                    Stacks.send(ticket);
                }
            }
            return true;
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }

    private static void nap() {
        LockSupport.parkNanos(NAP_NANOS);
    }
}
