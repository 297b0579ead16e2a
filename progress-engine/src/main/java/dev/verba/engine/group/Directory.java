package dev.verba.engine.group;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The processes that one rank has heard of. Everywhere a process is a job and a rank in it; here it also has a peer index,
 * which means nothing to any other rank. Each job takes one range of indexes, this rank's own job the first, so nothing is
 * kept per process. One thread at a time.
 */
public final class Directory {
    /** A process, as every rank names it. */
    public record Name(String job, int rank) implements Comparable<Name> {
        @Override
        public int compareTo(Name other) {
            return job.equals(other.job) ? Integer.compare(rank, other.rank) : job.compareTo(other.job);
        }
    }

    private record Job(String id, int size, int firstPeer) {}

    private final List<Job> jobs = new ArrayList<>();

    private int nextPeer;

    public Directory(String ownJob, int size) {
        nextPeer = size;
        jobs.add(new Job(ownJob, size, 0));
    }

    /** {@return whether that job's contexts differ from those of every other job here} Else it needs another name. */
    public boolean canAdmit(String job) {
        return jobs.stream()
                .noneMatch(known -> !known.id.equals(job) && ContextMint.jobMark(known.id) == ContextMint.jobMark(job));
    }

    /**
     * {@return all of a job's processes} They get their indexes if the job is new.
     *
     * @throws IllegalArgumentException unless {@link #canAdmit}
     */
    public ProcessGroup admit(String job, int size) {
        for (Job known : jobs) {
            if (known.id.equals(job)) {
                return ProcessGroup.range(known.firstPeer, known.size);
            }
        }
        if (!canAdmit(job)) {
            throw new IllegalArgumentException(
                    "The job " + job + " happens to number its communicators like another. Start it again.");
        }
        jobs.add(new Job(job, size, nextPeer));
        nextPeer = Math.addExact(nextPeer, size);
        return ProcessGroup.range(jobs.getLast().firstPeer, size);
    }

    public boolean hasMetOthers() {
        return jobs.size() > 1;
    }

    /** Drops a job that has ended. Its indexes are not used again, so an old group never names a newcomer. */
    public void forget(String job) {
        jobs.removeIf(known -> known.id.equals(job));
    }

    /** {@return false if the peer's job has been forgotten} */
    public boolean knows(int peer) {
        return jobs.stream().anyMatch(job -> peer >= job.firstPeer && peer - job.firstPeer < job.size);
    }

    public int sizeOfJob(int peer) {
        return jobs.get(jobOf(peer)).size;
    }

    public Name name(int peer) {
        Job job = jobs.get(jobOf(peer));
        return new Name(job.id, peer - job.firstPeer);
    }

    private int jobOf(int peer) {
        int index = 0;
        while (peer - jobs.get(index).firstPeer >= jobs.get(index).size) {
            index++;
        }
        return index;
    }

    /** {@return the group for another rank's {@link #decode}: its members' jobs, and their places in those jobs' ranks} */
    public byte[] encode(ProcessGroup group) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            List<Job> named = jobs.stream()
                    .filter(job -> group.intersection(ProcessGroup.range(job.firstPeer, job.size))
                                    .size()
                            > 0)
                    .toList();
            int[] shifts = new int[jobs.size()];
            int places = 0;
            out.writeInt(named.size());
            for (Job job : named) {
                out.writeUTF(job.id);
                out.writeInt(job.size);
                shifts[jobs.indexOf(job)] = places - job.firstPeer;
                places += job.size;
            }
            GroupCodec.write(shifted(group, shifts), out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private ProcessGroup shifted(ProcessGroup group, int[] shifts) {
        GroupBuilder places = new GroupBuilder();
        group.forEachRun(run -> {
            int shift = shifts[jobOf(run.first())];
            // Equal shifts at both ends mean that no job between them has been left out.
            if (shift == shifts[jobOf(run.last())]) {
                places.add(run.scaled(run.first() + shift, 1));
            } else {
                for (int i = 0; i < run.size(); i++) {
                    places.add(run.at(i) + shifts[jobOf(run.at(i))]);
                }
            }
        });
        return places.build();
    }

    /** {@return the group that another rank has encoded} Its jobs are admitted. */
    public ProcessGroup decode(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            GroupBuilder named = new GroupBuilder();
            for (int left = in.readInt(); left > 0; left--) {
                admit(in.readUTF(), in.readInt()).forEachRun(named::add);
            }
            return named.build().include(GroupCodec.read(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
