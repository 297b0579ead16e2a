package dev.verba.transport.tcp;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.Transport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.engine.transport.connect.Interfaces;
import java.util.List;

/** Offers the transport {@code tcp}. Only {@link #open} loads Netty. */
public final class TcpProvider implements TransportProvider, ParamCatalog {
    static final String NAME = "tcp";

    private static final int MIN_FRAGMENT_BYTES = 128 << 10;
    private static final int MAX_FRAGMENT_BYTES = 256 << 10;

    static final Param<Long> EAGER_LIMIT = Param.bytes(
            "btl_tcp_eager_limit",
            "256k",
            0,
            Wire.MAX_PAYLOAD_BYTES,
            "Largest message sent over TCP without a handshake. Raising it saves round trips but buffers more at"
                    + " the receiver.");

    static final Param<Boolean> AVOID_BBR = Param.flag(
            "btl_tcp_avoid_bbr",
            true,
            "Where the system's congestion control is BBR, use CUBIC or Reno: BBR takes a pause of the JVM for a slow network. BBR may do better on a path that loses packets.");

    /** For {@link java.util.ServiceLoader}. */
    public TcpProvider() {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public int priority() {
        return 100;
    }

    @Override
    public boolean pollsBySystemCall() {
        return true;
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(EAGER_LIMIT, AVOID_BBR);
    }

    @Override
    public List<String> probe(Params params) throws TransportUnavailableException {
        limits(params); // A bad value is refused at start-up, and not at the first message.
        params.get(AVOID_BBR);
        return new Interfaces(params).choose().stream().map(Object::toString).toList();
    }

    @Override
    public Transport open(TransportContext context) {
        return TcpTransport.open(
                limits(context.params()),
                context.params().get(AVOID_BBR),
                new NettyLocals(context.bootstrap().isGuest()),
                context.diagnostics());
    }

    private static LinkLimits limits(Params params) {
        int eagerBytes = Math.toIntExact(params.get(EAGER_LIMIT));
        return new LinkLimits(eagerBytes, MIN_FRAGMENT_BYTES, Math.max(eagerBytes, MAX_FRAGMENT_BYTES));
    }
}
