package dev.verba.hwtests.disni;

import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Serves one client at each of DiSNI's three levels. The argument is this host's address. */
public final class Server {
    static final int RAW_PORT = 4701;
    static final int PASSIVE_PORT = 4702;
    static final int ACTIVE_PORT = 4703;

    private Server() {}

    public static void main(String[] args) throws Exception {
        InetAddress own = InetAddress.getByName(args[0]);
        Checks checks = new Checks();
        checks.run("raw server", () -> RawLevel.serve(new InetSocketAddress(own, RAW_PORT)));
        checks.run("passive server", () -> EndpointLevel.serve(false, new InetSocketAddress(own, PASSIVE_PORT)));
        // This one listens on every address.
        checks.run("active server", () -> EndpointLevel.serve(true, new InetSocketAddress(ACTIVE_PORT)));
        checks.finish();
    }
}
