package dev.verba.engine.transport.connect;

import dev.verba.engine.bootstrap.pmi.PmiMessage;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;

/** Where a {@link PortListener} is, and its secret. Its name holds both, so whoever is told that gets in. */
public final class PortAddress {
    /** No name is longer, since a host offers at most 16 addresses. */
    public static final int MAX_NAME_CHARS = 480;

    private static final String PREFIX = "verba-port:";
    private static final int SECRET_BYTES = 16;

    final List<InetSocketAddress> endpoints;
    private final byte[] secret;

    public PortAddress(List<InetSocketAddress> endpoints, byte[] secret) {
        this.endpoints = endpoints;
        this.secret = secret;
    }

    /** Takes what {@link #encodedEndpoints} gave. */
    public static PortAddress of(byte[] endpoints, byte[] secret) throws UnknownHostException {
        return new PortAddress(Endpoints.decode(endpoints), secret);
    }

    /** Reads a {@link #name}, and throws an {@link IllegalArgumentException} for anything else. */
    public static PortAddress named(String name) {
        if (!looksLikeName(name)) {
            throw new IllegalArgumentException("it has another form");
        }
        String[] fields = name.split(":", -1);
        try {
            return of(PmiMessage.decode(fields[2]), HexFormat.of().parseHex(fields[1]));
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("its addresses are damaged", e);
        }
    }

    public static boolean looksLikeName(String name) {
        return name.length() <= MAX_NAME_CHARS && name.matches(PREFIX + "[^:]{" + 2 * SECRET_BYTES + "}:[^:]+");
    }

    public static byte[] newSecret() {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        return secret;
    }

    public String name() {
        return PREFIX + HexFormat.of().formatHex(secret) + ":" + PmiMessage.encode(encodedEndpoints());
    }

    public byte[] encodedEndpoints() {
        return Endpoints.encode(endpoints);
    }

    public byte[] secret() {
        return secret;
    }
}
