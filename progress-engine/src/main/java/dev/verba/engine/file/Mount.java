package dev.verba.engine.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** How this host has mounted a file system. A lock that succeeds does not say whom it binds; the mount does. */
record Mount(String type, List<String> options) {
    static final Mount UNKNOWN = new Mount("", List.of());

    private static final Set<String> LOCAL_TYPES = Set.of(
            "apfs",
            "bcachefs",
            "btrfs",
            "devtmpfs",
            "exfat",
            "ext2",
            "ext3",
            "ext4",
            "f2fs",
            "hfs",
            "overlay",
            "ramfs",
            "tmpfs",
            "vfat",
            "xfs",
            "zfs");

    /** What the locks are good for, worst first. */
    enum Locks {
        /** They may bind this host alone, and others can reach the file. */
        DOUBTFUL,
        /** They bind every host that has mounted it likewise. */
        CLUSTER,
        /** The file lies on this host. */
        LOCAL
    }

    /** {@return the mount of one of this process's descriptors on Linux} */
    static Mount ofDescriptor(long number) {
        try {
            return find(
                    Files.readAllLines(Path.of("/proc/self/fdinfo/" + number), ISO_8859_1),
                    Files.readAllLines(Path.of("/proc/self/mountinfo"), ISO_8859_1));
        } catch (IOException _) {
            return UNKNOWN;
        }
    }

    /** The formats are those of proc_pid_fdinfo(5) and proc_pid_mountinfo(5). */
    static Mount find(List<String> fdinfo, List<String> mountinfo) {
        String key = "mnt_id:";
        return fdinfo.stream()
                .filter(line -> line.startsWith(key))
                .map(line -> line.substring(key.length()).strip() + " ")
                .flatMap(id -> mountinfo.stream().filter(line -> line.startsWith(id)))
                .map(line -> line.substring(line.indexOf(" - ") + 3).split(" ", -1))
                .map(fields -> new Mount(fields[0], List.of(fields[fields.length - 1].split(",", -1))))
                .findFirst()
                .orElse(UNKNOWN);
    }

    /** {@return the mount of a file, without its options} */
    static Mount ofPath(Path path) {
        try {
            return new Mount(Files.getFileStore(path).type(), List.of());
        } catch (IOException _) {
            return UNKNOWN;
        }
    }

    boolean isLocal() {
        return LOCAL_TYPES.contains(type);
    }

    boolean isNfs() {
        return type.equals("nfs") || type.equals("nfs4");
    }

    Locks locks() {
        boolean cluster = switch (type) {
            case "nfs", "nfs4" ->
                !options.contains("nolock")
                        && (options.contains("local_lock=none") || options.contains("local_lock=flock"));
            case "lustre" -> options.contains("flock");
            case "gpfs", "ceph" -> true;
            default -> false;
        };
        return cluster ? Locks.CLUSTER : isLocal() ? Locks.LOCAL : Locks.DOUBTFUL;
    }
}
