package dev.verba.engine.transport.connect;

import java.math.BigInteger;
import java.net.InetAddress;

/** The addresses that share their first bits with one address. */
public record Subnet(InetAddress address, int prefixBits) {
    /** Reads CIDR notation, without asking a name server. */
    public static Subnet parse(String text) {
        int slash = text.indexOf('/');
        InetAddress address = InetAddress.ofLiteral(text.substring(0, slash));
        int prefixBits = Integer.parseInt(text.substring(slash + 1));
        if (prefixBits < 0 || prefixBits > address.getAddress().length * Byte.SIZE) {
            throw new IllegalArgumentException("the prefix does not fit the address");
        }
        return new Subnet(address, prefixBits);
    }

    public boolean contains(InetAddress other) {
        byte[] ours = address.getAddress();
        byte[] theirs = other.getAddress();
        return ours.length == theirs.length
                && new BigInteger(1, ours).xor(new BigInteger(1, theirs)).bitLength()
                        <= ours.length * Byte.SIZE - prefixBits;
    }

    @Override
    public String toString() {
        return address.getHostAddress() + "/" + prefixBits;
    }
}
