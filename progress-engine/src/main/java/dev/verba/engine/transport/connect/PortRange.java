package dev.verba.engine.transport.connect;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.Arrays;
import java.util.List;

/** The ports that a rank may listen on. */
public final class PortRange implements Listener.Binder {
    private static final int PORTS = 1 << 16;
    private static final int FIRST_UNPRIVILEGED = 1024;
    private static final int BACKLOG = 4096;

    private record Family(Param<Integer> min, Param<Integer> range) {
        Family(String suffix, String addresses, String unset) {
            this(
                    Param.integer(
                            "btl_tcp_port_min_" + suffix,
                            0,
                            0,
                            PORTS - 1,
                            "The lowest port that a rank listens on at " + addresses + " addresses. If this and the"
                                    + " range are 0, " + unset + "."),
                    Param.integer(
                            "btl_tcp_port_range_" + suffix,
                            0,
                            0,
                            PORTS,
                            "How many ports, from btl_tcp_port_min_" + suffix + " or else 1024, a host's ranks may"
                                    + " listen on. Each needs one. 0 sets no limit."));
        }

        boolean isSet(Params params) {
            return params.get(min) != 0 || params.get(range) != 0;
        }
    }

    private static final Family V4 = new Family("v4", "IPv4", "the kernel picks");
    private static final Family V6 = new Family("v6", "IPv6", "those for IPv4 apply");

    public static final List<Param<?>> PARAMS = List.of(V4.min, V4.range, V6.min, V6.range);

    private final Params params;
    private final int placeOnHost;

    /** Ranks start their search at their place on the host, since two that try one port at once can both fail. */
    PortRange(Params params, Bootstrap job) {
        this(params, Arrays.binarySearch(job.hostRanks(), job.rank()));
    }

    PortRange(Params params, int placeOnHost) {
        this.params = params;
        this.placeOnHost = placeOnHost;
    }

    @Override
    public ServerSocketChannel listen(InetAddress address) throws IOException {
        // With a range too, this tells an address that cannot be used from a port that is taken.
        ServerSocketChannel anyPort = listen(address, 0);
        Family family = address instanceof Inet6Address && V6.isSet(params) ? V6 : V4;
        if (!family.isSet(params)) {
            return anyPort;
        }
        anyPort.close();
        int first = params.get(family.min) == 0 ? FIRST_UNPRIVILEGED : params.get(family.min);
        int count = Math.min(params.get(family.range) == 0 ? PORTS : params.get(family.range), PORTS - first);
        for (int tried = 1; ; tried++) {
            try {
                return listen(address, first + (placeOnHost + tried - 1) % count);
            } catch (BindException e) {
                if (tried == count) {
                    throw new BindException("no port from " + first + " to " + (first + count - 1) + " is free ("
                            + e.getMessage() + "), and each rank on a host needs one: raise " + family.range.name()
                            + " or move " + family.min.name());
                }
            }
        }
    }

    static ServerSocketChannel listen(InetAddress address, int port) throws IOException {
        ServerSocketChannel server = Sockets.openServer();
        try {
            return server.bind(new InetSocketAddress(address, port), BACKLOG);
        } catch (IOException e) {
            server.close();
            throw e;
        }
    }
}
