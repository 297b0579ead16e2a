package dev.verba.tools.profile;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** A rank's profile as bytes. Serialisation would cost each rank more to load than all else that the tool does. */
final class ProfileCodec {
    private ProfileCodec() {}

    static byte[] encode(RankProfile profile) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(profile.host);
            out.writeLong(profile.elapsedNanos);
            out.writeInt(profile.operations.size());
            for (Map.Entry<String, Totals> operation : profile.operations.entrySet()) {
                Totals totals = operation.getValue();
                out.writeUTF(operation.getKey());
                write(out, totals.calls, totals.nanos, totals.sentBytes, totals.receivedBytes);
            }
            out.writeInt(profile.siteNanos.size());
            for (Map.Entry<ProfiledSite, Long> site : profile.siteNanos.entrySet()) {
                out.writeUTF(site.getKey().operation());
                out.writeUTF(site.getKey().place());
                out.writeLong(site.getValue());
            }
            write(out, profile.messageSizes);
            write(out, profile.collectiveSizes);
            write(out, profile.carried);
            write(out, profile.sent);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static RankProfile decode(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            RankProfile profile = new RankProfile(in.readUTF(), in.readLong(), Map.of());
            for (int left = in.readInt(); left > 0; left--) {
                Totals totals = new Totals();
                profile.operations.put(in.readUTF(), totals);
                totals.calls = in.readLong();
                totals.nanos = in.readLong();
                totals.sentBytes = in.readLong();
                totals.receivedBytes = in.readLong();
            }
            for (int left = in.readInt(); left > 0; left--) {
                profile.siteNanos.put(new ProfiledSite(in.readUTF(), in.readUTF()), in.readLong());
            }
            read(in, profile.messageSizes);
            read(in, profile.collectiveSizes);
            read(in, profile.carried);
            read(in, profile.sent);
            return profile;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(DataOutputStream out, long... values) throws IOException {
        for (long value : values) {
            out.writeLong(value);
        }
    }

    private static void write(DataOutputStream out, Map<Integer, RankProfile.Link> links) throws IOException {
        out.writeInt(links.size());
        for (Map.Entry<Integer, RankProfile.Link> link : links.entrySet()) {
            out.writeInt(link.getKey());
            out.writeUTF(link.getValue().transport());
            write(out, link.getValue().messages(), link.getValue().bytes());
        }
    }

    private static void read(DataInputStream in, long[] values) throws IOException {
        for (int i = 0; i < values.length; i++) {
            values[i] = in.readLong();
        }
    }

    private static void read(DataInputStream in, Map<Integer, RankProfile.Link> links) throws IOException {
        for (int left = in.readInt(); left > 0; left--) {
            links.put(in.readInt(), new RankProfile.Link(in.readUTF(), in.readLong(), in.readLong()));
        }
    }
}
