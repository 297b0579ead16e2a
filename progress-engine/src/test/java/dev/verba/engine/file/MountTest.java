package dev.verba.engine.file;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.engine.file.Mount.Locks;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            xfs /dev/sda1 rw,attr2                        | LOCAL
            tmpfs  rw                                     | LOCAL
            nfs4 head:/home rw,vers=4.2,local_lock=none   | CLUSTER
            nfs head:/home rw,vers=3,local_lock=flock     | CLUSTER
            nfs head:/home rw,vers=3,local_lock=posix     | DOUBTFUL
            nfs head:/home rw,nolock,local_lock=all       | DOUBTFUL
            lustre 10.0.0.1@o2ib:/fs rw,flock,lazystatfs  | CLUSTER
            lustre 10.0.0.1@o2ib:/fs rw,localflock        | DOUBTFUL
            lustre 10.0.0.1@o2ib:/fs rw,lazystatfs        | DOUBTFUL
            fuse.sshfs head:/ rw,user_id=0                | DOUBTFUL
            """)
    void theDescriptorsMountSaysWhomLocksBind(String tail, Locks expected) {
        List<String> mounts = List.of(
                "310 2 0:9 / / rw - ext4 /dev/vda rw",
                "31 310 0:40 / /my\\040-\\040data rw,relatime shared:7 master:1 - " + tail);
        assertEquals(
                expected, Mount.find(List.of("pos:\t0", "mnt_id:\t31"), mounts).locks());
        assertEquals(Locks.DOUBTFUL, Mount.find(List.of("mnt_id:\t3"), mounts).locks());
    }
}
