package dev.verba.engine.bootstrap.mpiexec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.CrashReport;
import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.Exit;
import dev.verba.engine.bootstrap.pmi.PmiMessage;
import dev.verba.engine.os.HelperThread;
import dev.verba.engine.os.Uninterruptibly;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Hears from {@code mpiexec} which ranks have died, on a connection and a thread of its own. */
final class DeathWatch implements Deaths {
    private final Ticket ticket;
    private final CrashReport guard;
    private volatile @Nullable Socket socket;

    DeathWatch(Ticket ticket, CrashReport.Aborter job) {
        this.ticket = ticket;
        this.guard = new CrashReport(CrashReport.Origin.HELPER, ticket.rank(), job);
    }

    @Override
    public void watch(IntConsumer listener) {
        try {
            var _ = MpiexecLine.ask(ticket, PmiMessage.command("tolerate").bytes());
            Socket opened = Uninterruptibly.callOnSocket(() -> MpiexecLine.connect(ticket));
            socket = opened;
            new HelperThread("verba-deaths", guard, () -> listen(opened, listener)).start();
        } catch (IOException e) {
            throw new BootstrapException("Rank " + ticket.rank() + " lost its launcher: " + e.getMessage(), e);
        }
    }

    private void listen(Socket line, IntConsumer listener) {
        try (var answers = new BufferedReader(new InputStreamReader(line.getInputStream(), US_ASCII))) {
            for (int heard = 0; ; heard++) {
                line.getOutputStream()
                        .write(PmiMessage.command("death").with("index", heard).bytes());
                String answer = answers.readLine();
                if (answer == null) {
                    return;
                }
                int dead = Integer.parseInt(PmiMessage.parse(answer).field("rank"));
                if (dead == ticket.rank()) {
                    Exit.halt(1); // The launcher has said why.
                }
                listener.accept(dead);
            }
        } catch (IOException _) {
            // This rank has finished, or the launcher has died, which the lifeline sees.
        }
    }

    @Override
    public boolean suspect(int rank, String reason) {
        byte[] request = PmiMessage.command("suspect").with("rank", rank).bytes();
        new HelperThread("verba-suspect", guard, () -> {
                    try {
                        var _ = MpiexecLine.ask(ticket, request);
                    } catch (IOException _) {
                        // The launcher has died, which the lifeline sees.
                    }
                })
                .start();
        return true;
    }

    /** Ends the thread, which would hold up the JVM's exit from inside its read. */
    void close() throws IOException {
        Socket open = socket;
        if (open != null) {
            open.close();
        }
    }
}
