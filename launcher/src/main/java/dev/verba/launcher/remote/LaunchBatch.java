package dev.verba.launcher.remote;

import dev.verba.launcher.remote.AgentMessage.Kind;
import dev.verba.launcher.site.Launch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** All of a world's ranks on one host, as one message. They differ so little that, compressed, a rank takes a few bytes. */
final class LaunchBatch {
    private final String jobId;
    private final int firstId;
    private final ByteArrayOutputStream packed = new ByteArrayOutputStream();
    private final DataOutputStream launches = new DataOutputStream(new DeflaterOutputStream(packed));
    private int count;

    /** The ranks' ids count up from the first. */
    LaunchBatch(String jobId, int firstId) {
        this.jobId = jobId;
        this.firstId = firstId;
    }

    void add(Launch launch) throws IOException {
        byte[] fields = LaunchFields.write(launch, new AgentMessage(Kind.START)).written();
        launches.writeInt(fields.length);
        launches.write(fields);
        count++;
    }

    AgentMessage finish() throws IOException {
        launches.close();
        return new AgentMessage(Kind.START)
                .with(jobId)
                .with(firstId)
                .with(count)
                .with(packed.toByteArray(), packed.size());
    }

    /** Reads what follows the world's name and the first id. */
    static List<Launch> read(AgentMessage message) throws IOException {
        List<Launch> all = new ArrayList<>();
        int count = message.number();
        try (DataInputStream in =
                new DataInputStream(new InflaterInputStream(new ByteArrayInputStream(message.bytes())))) {
            while (all.size() < count) {
                all.add(LaunchFields.read(new AgentMessage(in.readNBytes(in.readInt()))));
            }
        }
        return all;
    }
}
