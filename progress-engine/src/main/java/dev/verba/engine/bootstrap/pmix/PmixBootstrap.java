package dev.verba.engine.bootstrap.pmix;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.Exit;
import dev.verba.engine.bootstrap.HostMap;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.ProcessMapping;
import dev.verba.engine.bootstrap.pmi.PmiMessage;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A rank of a job whose launcher speaks PMIx. PMIx waits for a key that is missing, so at each fence a rank publishes
 * one record, of what it has put since the last, under a key that every rank has.
 */
public final class PmixBootstrap implements Bootstrap {
    private static final String JOB = "job";

    private final PmixServer server;
    private final Map<String, String> unpublished = new HashMap<>();
    private final JobIdentity job;
    private final HostMap hosts;
    private final AtomicInteger fences = new AtomicInteger();

    /** Rank 0 alone reads where every rank is, and tells the others with the job's identity. */
    public PmixBootstrap(PmixServer server) {
        this.server = server;
        if (server.rank() == 0) {
            JobIdentity made = JobIdentity.random();
            String mapping = ProcessMapping.describe(
                    HostMap.ofNames(server.size(), server::hostOf).toArray());
            put(JOB, String.join(" ", made.id(), made.secretHex(), mapping).getBytes(US_ASCII));
        }
        fence();
        byte[] told = get(0, JOB);
        if (told == null) {
            throw new BootstrapException("Rank " + rank() + " cannot join the job: rank 0 is not a Verba program.");
        }
        String[] words = new String(told, US_ASCII).split(" ", -1);
        job = new JobIdentity(words[0], words[1]);
        hosts = new HostMap(ProcessMapping.hostOfRank(words[2], server.size()));
    }

    public static PmixBootstrap join(PmixLibrary library) {
        PmixClient client = new PmixClient(library);
        PmixBootstrap joined = new PmixBootstrap(client);
        client.haltWithServer(() -> JobFiles.remove(joined.jobId()));
        return joined;
    }

    @Override
    public String jobId() {
        return job.id();
    }

    @Override
    public int rank() {
        return server.rank();
    }

    @Override
    public int size() {
        return server.size();
    }

    @Override
    public int appNumber() {
        return server.appNumber();
    }

    @Override
    public HostMap hosts() {
        return hosts;
    }

    @Override
    public byte[] secret() {
        return job.secret();
    }

    @Override
    public boolean removesFiles() {
        return false;
    }

    /** The mark tells an empty value from none. */
    @Override
    public synchronized void put(String key, byte[] value) {
        unpublished.put(field(key), "." + PmiMessage.encode(value));
    }

    @Override
    public synchronized void fence() {
        PmiMessage record = PmiMessage.command("put");
        unpublished.forEach(record::with);
        unpublished.clear();
        server.publish(recordKey(fences.get() + 1), record.toString().getBytes(US_ASCII));
        server.fence();
        fences.incrementAndGet();
    }

    /** Takes no lock, so that it works while another thread waits in a fence. */
    @Override
    public byte @Nullable [] get(int owner, String key) {
        for (int fence = fences.get(); fence > 0; fence--) {
            String record = new String(server.fetch(owner, recordKey(fence)), US_ASCII);
            String value = PmiMessage.parse(record).field(field(key));
            if (!value.isEmpty()) {
                return PmiMessage.decode(value.substring(1));
            }
        }
        return null;
    }

    /** Launchers are free to drop the message, and do, so the rank shows it itself. */
    @Override
    public void abort(int status, String message) {
        try {
            Exit.print(message);
            JobFiles.remove(job.id());
            server.abort(Exit.status(status), message.lines().findFirst().orElse(""));
        } finally {
            Exit.halt(status);
        }
    }

    @Override
    public void close() {
        server.close();
    }

    private static String field(String key) {
        return "-" + key;
    }

    private static String recordKey(int fence) {
        return "verba." + fence;
    }

    @Override
    public Deaths deaths() {
        throw Deaths.untold();
    }
}
