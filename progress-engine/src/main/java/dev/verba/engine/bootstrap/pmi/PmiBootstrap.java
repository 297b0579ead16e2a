package dev.verba.engine.bootstrap.pmi;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.HostMap;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.LaunchVariables;
import dev.verba.engine.bootstrap.ProcessMapping;
import org.jspecify.annotations.Nullable;

/** A rank of a job whose launcher speaks PMI-1. */
public final class PmiBootstrap implements Bootstrap {
    /** Slurm wants a whole request in 1,024 bytes, so values travel in pieces. */
    private static final int PIECE_CHARS = 512;

    /** Each piece ends in one of these, which also keeps it from being empty: Hydra refuses an empty value. */
    private static final char MORE = '+';

    private static final char LAST = '.';

    private final PmiLine line;
    private final PmiClient client;
    private final int rank;
    private final int size;
    private final JobIdentity job;
    private final HostMap hosts;
    private final boolean ownLauncher;
    private volatile boolean closed;

    private PmiBootstrap(PmiLine line, PmiClient client, int rank, int size, JobIdentity job, boolean ownLauncher) {
        this.ownLauncher = ownLauncher;
        this.line = line;
        this.client = client;
        this.rank = rank;
        this.size = size;
        this.job = job;
        this.hosts = new HostMap(ProcessMapping.hostOfRank(client.get(ProcessMapping.KEY), size));
    }

    /** Joins the job. With no identity from the launcher, rank 0 makes one, and all ranks meet to learn it. */
    public static PmiBootstrap join(PmiLine line, int rank, int size, @Nullable JobIdentity job) {
        PmiClient client = new PmiClient(line, rank);
        if (job != null) {
            return new PmiBootstrap(line, client, rank, size, job, true);
        }
        NeighbourWatch.publish(client, rank);
        PmiBootstrap joined = new PmiBootstrap(line, client, rank, size, agreeOnIdentity(client, rank), false);
        NeighbourWatch.start(client, joined, () -> joined.closed);
        return joined;
    }

    private static JobIdentity agreeOnIdentity(PmiClient client, int rank) {
        if (rank == 0) {
            JobIdentity made = JobIdentity.random();
            client.put("verba-id", made.id());
            client.put("verba-secret", made.secretHex());
        }
        client.barrier();
        String id = client.get("verba-id");
        String secret = client.get("verba-secret");
        if (id == null || secret == null || !JobIdentity.isWellFormed(id, secret)) {
            throw new BootstrapException("Rank " + rank + " cannot join the job: rank 0 is not a Verba program.");
        }
        return new JobIdentity(id, secret);
    }

    @Override
    public String jobId() {
        return job.id();
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public synchronized int appNumber() {
        return ownLauncher ? LaunchVariables.appNumber() : client.appNumber();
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
        return ownLauncher;
    }

    @Override
    public synchronized void put(String key, byte[] value) {
        String text = PmiMessage.encode(value);
        int pieces = text.length() / PIECE_CHARS + 1;
        for (int piece = 0; piece < pieces; piece++) {
            String part = text.substring(piece * PIECE_CHARS, Math.min(text.length(), (piece + 1) * PIECE_CHARS));
            client.put(pieceKey(rank, key, piece), part + (piece < pieces - 1 ? MORE : LAST));
        }
    }

    @Override
    public synchronized void fence() {
        client.barrier();
    }

    @Override
    public synchronized byte @Nullable [] get(int owner, String key) {
        StringBuilder text = new StringBuilder();
        for (int piece = 0; ; piece++) {
            String part = client.get(pieceKey(owner, key, piece));
            if (part == null) {
                return null;
            }
            try {
                text.append(part, 0, part.length() - 1);
                if (part.charAt(part.length() - 1) == LAST) {
                    return PmiMessage.decode(text.toString());
                }
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new BootstrapException(
                        "The launcher gave rank " + rank + " a damaged copy of what rank " + owner + " published.", e);
            }
        }
    }

    /** Takes no lock, since another thread may be waiting in a fence. */
    @Override
    public void abort(int status, String message) {
        try {
            if (!ownLauncher) {
                JobFiles.remove(job.id());
            }
        } finally {
            line.abort(status, message);
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            client.finish();
        }
    }

    private static String pieceKey(int owner, String key, int piece) {
        return owner + "-" + key + "-" + piece;
    }

    @Override
    public Deaths deaths() {
        return line.deaths();
    }
}
