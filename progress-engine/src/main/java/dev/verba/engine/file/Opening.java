package dev.verba.engine.file;

import dev.verba.engine.bootstrap.JobFiles;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The steps of opening a file. Rank 0 goes first, since it alone may create it. Whether the ranks can share their
 * pointer in memory is found by trying.
 */
final class Opening {
    private final JointOperation operation;
    private final ParallelFile file;
    private final Team team;
    private final int permissions;

    /** A number that names the shared pointer's file, and where the pointers start. */
    private final long[] facts = new long[2];

    private @Nullable MemoryPointer memory;

    Opening(JointOperation operation, int permissions) {
        this.operation = operation;
        this.file = operation.file;
        this.team = operation.team;
        this.permissions = permissions;
    }

    void run(Tuning wanted) {
        if (team.rank == 0) {
            operation.attempt(() -> {
                open();
                facts[0] = ThreadLocalRandom.current().nextLong();
                facts[1] = file.mode.appends() ? file.size() : 0;
            });
        }
        operation.follow(facts, () -> {
            if (team.rank != 0) {
                operation.attempt(this::open);
            }
            operation.agree(() -> findHosts(wanted));
        });
    }

    private void open() {
        file.attach(Descriptor.open(file.path, file.mode.openFlags(team.rank == 0), permissions));
    }

    private void findHosts(Tuning wanted) {
        var job = team.site.bootstrap();
        long[] hosts = new long[team.size];
        hosts[team.rank] = ((long) job.jobId().hashCode() << Integer.SIZE) + job.hostOf(job.rank());
        operation.after(team.gather(hosts), () -> {
            file.aggregators = new Aggregators(hosts);
            file.tune(operation, wanted, this::makePointer);
        });
    }

    private void makePointer() {
        if (team.size == 1 || file.tuning().pointerByMessages()) {
            finish(false);
            return;
        }
        // With the job's name in it, the launcher removes it should rank 0 be killed just now.
        String path =
                JobFiles.filePointer(team.site.bootstrap().jobId(), facts[0]).toString();
        boolean made = team.rank == 0 && succeeds(() -> memory = MemoryPointer.create(path));
        long[] usable = {made && succeeds(this::setStart) ? 1 : 0};
        operation.follow(usable, () -> {
            if (team.rank != 0 && usable[0] == 1 && !succeeds(() -> memory = MemoryPointer.join(path))) {
                usable[0] = 0;
            }
            operation.agree(usable, () -> {
                if (made) {
                    boolean _ = succeeds(() -> Descriptor.delete(path));
                }
                finish(usable[0] == 1);
            });
        });
    }

    private void setStart() {
        if (memory != null) {
            memory.add(facts[1]);
        }
    }

    private void finish(boolean inMemory) {
        if (inMemory && memory != null) {
            file.begin(memory, facts[1]);
            return;
        }
        if (memory != null) {
            boolean _ = succeeds(memory::close);
        }
        file.begin(new ServedPointer(team, facts[1]), facts[1]);
    }

    /** The served pointer needs none of this, so a failure is no error. */
    private static boolean succeeds(Runnable work) {
        try {
            work.run();
            return true;
        } catch (FileException e) {
            return false;
        }
    }
}
