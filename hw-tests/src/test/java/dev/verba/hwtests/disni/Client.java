package dev.verba.hwtests.disni;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** Checks what needs no peer, then visits the server at each level. The arguments are the server's address and its own. */
public final class Client {
    private Client() {}

    public static void main(String[] args) throws Exception {
        InetAddress server = InetAddress.getByName(args[0]);
        Checks checks = new Checks();
        InetAddress own = InetAddress.getByName(args[1]);
        new Promises(own).check(checks);
        new Mistakes(own).check(checks);
        checks.run("raw client", () -> visit(() -> RawLevel.visit(new InetSocketAddress(server, Server.RAW_PORT))));
        checks.run(
                "passive client",
                () -> visit(() -> EndpointLevel.visit(false, new InetSocketAddress(server, Server.PASSIVE_PORT))));
        checks.run(
                "active client",
                () -> visit(() -> EndpointLevel.visit(true, new InetSocketAddress(server, Server.ACTIVE_PORT))));
        checks.finish();
    }

    /** Repeats the attempt until the server listens, and has the device confirm that it carried the data. */
    private static void visit(Callable<Boolean> attempt) throws Exception {
        long before = packetsSent();
        while (!attempt.call()) {
            Thread.sleep(300);
            before = packetsSent();
        }
        long packets = packetsSent() - before;
        if (packets < Conversation.WINDOW_BYTES / 4096) {
            throw new AssertionError("the device sent only " + packets + " packets");
        }
    }

    private static long packetsSent() throws IOException {
        return Long.parseLong(Files.readString(Path.of("/sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts"))
                .strip());
    }
}
