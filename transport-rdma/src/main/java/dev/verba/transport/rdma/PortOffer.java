package dev.verba.transport.rdma;

import dev.verba.engine.transport.connect.Subnet;
import dev.verba.transport.rdma.verbs.Gid;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;

/**
 * What one end says of one of its ports before the paths of a link are picked.
 *
 * @param grade 0 for this end's best ports, and higher for each slower or less wanted kind
 * @param mayStripe whether it may be a second rail
 * @param queuePairs how many it would like for one link
 */
record PortOffer(
        String name,
        boolean ethernet,
        int lid,
        Gid gid,
        int prefixBits,
        int pkey,
        long megabits,
        int grade,
        boolean mayStripe,
        int queuePairs) {
    boolean sharesSubnetWith(PortOffer other) {
        return ethernet
                ? new Subnet(gid.address(), prefixBits).contains(other.gid.address())
                        && new Subnet(other.gid.address(), other.prefixBits).contains(gid.address())
                : gid.infinibandSubnet() == other.gid.infinibandSubnet();
    }

    /** {@return false if no packet could pass, so that there is no need to try} */
    boolean mayReach(PortOffer other) {
        return ethernet == other.ethernet
                && (ethernet || sharesSubnetWith(other) || (gid.routableLid() != 0 && other.gid.routableLid() != 0));
    }

    String describe() {
        return name + " (" + LocalPort.describeAddress(ethernet, lid, gid, pkey)
                + (ethernet ? ")" : " in subnet " + Long.toHexString(gid.infinibandSubnet()) + ")");
    }

    static byte[] encode(List<PortOffer> offers) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (PortOffer offer : offers) {
            out.writeUTF(offer.name);
            out.writeBoolean(offer.ethernet);
            out.writeInt(offer.lid);
            out.writeLong(offer.gid.subnetPrefix());
            out.writeLong(offer.gid.interfaceId());
            out.writeBoolean(offer.gid.routable());
            out.writeInt(offer.prefixBits);
            out.writeInt(offer.pkey);
            out.writeLong(offer.megabits);
            out.writeInt(offer.grade);
            out.writeBoolean(offer.mayStripe);
            out.writeInt(offer.queuePairs);
        }
        return bytes.toByteArray();
    }

    static List<PortOffer> decode(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        List<PortOffer> offers = new ArrayList<>();
        while (in.available() > 0) {
            offers.add(new PortOffer(
                    in.readUTF(),
                    in.readBoolean(),
                    in.readInt(),
                    new Gid(in.readLong(), in.readLong(), in.readBoolean()),
                    in.readInt(),
                    in.readInt(),
                    in.readLong(),
                    in.readInt(),
                    in.readBoolean(),
                    in.readInt()));
        }
        if (offers.isEmpty() || offers.size() > Cards.MOST) {
            throw new ProtocolException("the peer offers " + offers.size() + " RDMA ports");
        }
        return offers;
    }
}
