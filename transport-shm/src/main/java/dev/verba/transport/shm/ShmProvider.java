package dev.verba.transport.shm;

import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.Transport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.TransportUnavailableException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Offers the {@code shm} transport. */
public final class ShmProvider implements TransportProvider, ParamCatalog {
    static final String NAME = "shm";
    private static final int MIN_FRAGMENT_BYTES = 16 << 10;

    static final Param<Long> EAGER_LIMIT = Param.bytes(
            "btl_shm_eager_limit",
            "16k",
            0,
            Queue.MAX_FRAGMENT_BYTES,
            "Largest message sent without a handshake. Larger ones are cut up, so that both ends copy at once.");

    static final Param<Boolean> SINGLE_COPY = Param.flag(
            "btl_shm_single_copy",
            true,
            "Let the kernel copy long off-heap messages from one rank's buffer to the other's, where it permits that.");

    static final Param<Long> SINGLE_COPY_MIN = Param.bytes(
            "btl_shm_single_copy_min", "32k", 1, Long.MAX_VALUE, "Smallest message that the kernel copies.");

    static final Param<Wiping> WIPE = Param.choice(
            "btl_shm_wipe",
            Wiping.AUTO,
            "Have a receiver store to the cache lines that it has read, so that the sender refills them faster. "
                    + "auto does so on AMD processors, except while a sender finds that it gains nothing.");

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> aliases() {
        return List.of("vader", "sm");
    }

    @Override
    public int priority() {
        return 300;
    }

    @Override
    public boolean isHostLocal() {
        return true;
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(EAGER_LIMIT, SINGLE_COPY, SINGLE_COPY_MIN, WIPE);
    }

    @Override
    public List<String> probe(Params params) throws TransportUnavailableException {
        Path folder = JobFiles.folder();
        if (!Files.isWritable(folder)) {
            throw TransportUnavailableException.broken(folder + " is not writable");
        }
        return List.of("mapped files in " + folder);
    }

    @Override
    public Transport open(TransportContext context) throws TransportUnavailableException {
        return ShmTransport.open(context);
    }

    @Override
    public SocketTransport openToOtherJobs(TransportContext context) throws TransportUnavailableException {
        return InterJobTransport.open(context);
    }

    static LinkLimits limits(Params params) {
        return new LinkLimits(params.get(EAGER_LIMIT).intValue(), MIN_FRAGMENT_BYTES, Queue.MAX_FRAGMENT_BYTES);
    }

    /** A guest's process lives on after an abort, and may reuse a buffer that a peer is still copying. */
    static boolean allowsSingleCopy(TransportContext context) {
        return context.params().get(SINGLE_COPY) && !context.bootstrap().isGuest();
    }
}
