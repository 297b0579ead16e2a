package dev.verba.engine.bootstrap.singleton;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.Exit;
import dev.verba.engine.bootstrap.HostMap;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.JobIdentity;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A job of one rank, started with plain {@code java}. */
public final class SingletonBootstrap implements Bootstrap {
    private final JobIdentity job = JobIdentity.random();
    private final Map<String, byte[]> published = new ConcurrentHashMap<>();

    @Override
    public String jobId() {
        return job.id();
    }

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public HostMap hosts() {
        return new HostMap(0);
    }

    @Override
    public byte[] secret() {
        return job.secret();
    }

    @Override
    public void put(String key, byte[] value) {
        published.put(key, value.clone());
    }

    @Override
    public void fence() {}

    @Override
    public byte @Nullable [] get(int rank, String key) {
        byte[] value = published.get(key);
        return value == null ? null : value.clone();
    }

    @Override
    public void abort(int status, String message) {
        try {
            Exit.print(message);
            JobFiles.remove(job.id());
        } finally {
            Exit.halt(status);
        }
    }

    @Override
    public void close() {}
}
