package dev.verba.engine.file;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.comm.Channel;
import dev.verba.engine.file.Disk.Manner;
import dev.verba.engine.file.Mount.Locks;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of opening a file. Rank 0 goes first, since it alone may create it. Whether the ranks' locks exclude each
 * other, and whether they can share their pointer in memory, is found by trying.
 */
final class Opening {
    private final JointOperation operation;
    private final ParallelFile file;
    private final Channel channel;
    private final Bootstrap job;
    private final Tuning wanted;
    private final int permissions;

    /** A number that names the shared pointer's file, and where the pointers start. */
    private final long[] facts = new long[2];

    private @Nullable FileHandle descriptor;
    private @Nullable MemoryPointer memory;

    Opening(JointOperation operation, Tuning wanted, int permissions) {
        this.operation = operation;
        this.file = operation.file;
        this.channel = operation.channel;
        this.job = channel.services().bootstrap();
        this.wanted = wanted;
        this.permissions = permissions;
    }

    void run() {
        facts[0] = ThreadLocalRandom.current().nextLong();
        openIf(
                channel.rank() == 0,
                () -> operation.follow(
                        facts, () -> openIf(channel.rank() != 0, () -> operation.agree(this::findHosts))));
    }

    private void openIf(boolean turn, Runnable next) {
        if (!turn) {
            next.run();
            return;
        }
        operation.onDisk(Manner.LONG, Disk.lockless(this::open), () -> {
            if (descriptor != null) {
                file.attach(descriptor);
            }
            next.run();
        });
    }

    private void open() {
        descriptor = FileHandle.open(file.path, file.mode.openFlags(channel.rank() == 0), permissions);
        if (channel.rank() == 0 && file.mode.appends()) {
            facts[1] = descriptor.size();
        }
    }

    private long hostOf(int rankInJob) {
        return ((long) job.jobId().hashCode() << Integer.SIZE) + job.hostOf(rankInJob);
    }

    private void findHosts() {
        long[] hosts = new long[channel.size()];
        hosts[channel.rank()] = hostOf(job.rank());
        operation.after(channel.allGather(hosts), () -> {
            file.aggregators = new Aggregators(hosts);
            judgeLocks(LongStream.of(hosts).boxed().collect(Collectors.toSet()));
        });
    }

    /** A host of the job that is not among these may open the file by itself, and nothing is known of its locks. */
    private void judgeLocks(Set<Long> hosts) {
        FileHandle own = file.store().descriptor;
        boolean judged = file.mode.mayWrite()
                && own.hasLocks()
                && own.isReadable()
                && IntStream.range(0, job.size()).allMatch(rank -> hosts.contains(hostOf(rank)));
        long[] worst = {(judged ? own.mount().locks() : Locks.DOUBTFUL).ordinal()};
        operation.agree(worst, () -> {
            Locks promised = Locks.values()[(int) worst[0]];
            Runnable next = () -> {
                file.locks = file.ranksExclude ? promised : Locks.DOUBTFUL;
                file.tune(operation, wanted, this::makePointer);
            };
            file.ranksExclude = channel.size() == 1;
            if (file.mode.mayWrite()) {
                new LockProof(operation).atOpening(hosts.size() == 1, next);
            } else {
                next.run();
            }
        });
    }

    private void makePointer() {
        if (channel.size() == 1 || file.tuning().pointerByMessages()) {
            finish(false);
            return;
        }
        // With the job's name in it, the launcher removes it should rank 0 be killed just now.
        Path path = JobFiles.filePointer(job.jobId(), facts[0]);
        operation.ifInterrupted = () -> {
            if (memory != null) {
                memory.close();
            }
        };
        onDiskIf(channel.rank() == 0, () -> memory = MemoryPointer.create(path, facts[1]), () -> {
            long[] made = {channel.rank() != 0 || memory != null ? 1 : 0};
            operation.after(channel.least(made), () -> joinPointer(path, made[0] == 1));
        });
    }

    private void joinPointer(Path path, boolean made) {
        onDiskIf(made && channel.rank() != 0, () -> memory = MemoryPointer.join(path), () -> {
            long[] usable = {memory != null ? 1 : 0};
            operation.after(
                    channel.least(usable),
                    () -> onDiskIf(channel.rank() == 0, () -> MemoryPointer.unlink(path), () -> {
                        finish(usable[0] == 1);
                        operation.conclude();
                    }));
        });
    }

    private void onDiskIf(boolean turn, Runnable work, Runnable next) {
        if (turn) {
            operation.alwaysOnDisk(Manner.LONG, Disk.lockless(work), next);
        } else {
            next.run();
        }
    }

    private void finish(boolean inMemory) {
        operation.ifInterrupted = () -> {};
        if (inMemory && memory != null) {
            file.begin(memory, facts[1]);
            return;
        }
        if (memory != null) {
            memory.close();
        }
        file.begin(new ServedPointer(channel, facts[1]), facts[1]);
    }
}
