package dev.verba.transport.rdma.verbs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiteReaderTest {
    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }

    @Test
    void aCardsFilesAreRead() throws IOException {
        write("sys/class/infiniband/mlx5_0/ports/1/rate", "2.5 Gb/sec (1X SDR)");
        write("sys/class/infiniband/mlx5_0/tc/1/traffic_class", "Global tclass=160");
        write("sys/class/infiniband/mlx5_0/device/numa_node", "2");
        write("sys/devices/system/node/online", "0,2");
        write("sys/devices/system/node/node0/cpulist", "0-3");
        write("sys/devices/system/node/node2/cpulist", "4-7");
        write("sys/devices/system/node/node2/distance", "32 10");
        write("proc/self/status", "Cpus_allowed_list:\t1");
        assertEquals(new PortSite(2500, 2, 32, false, 160), new SiteReader(root, "mlx5_0").read(1));
        write("proc/self/status", "Cpus_allowed_list:\t0-7");
        write("sys/class/infiniband/mlx5_0/device/vpd", "\u0082MLX:MN=MLNX:SMDL=SW_MNG:MODL=C7010Z");
        assertEquals(new PortSite(2500, 2, 10, true, 160), new SiteReader(root, "mlx5_0").read(1));
    }

    @Test
    void aCounterIsTheDriversOrElseZero() throws IOException {
        write("sys/class/infiniband/rxe0/ports/1/hw_counters/rcvd_rnr_err", "5000000000");
        assertEquals(5_000_000_000L, new SiteReader(root, "rxe0").counter(1, "rcvd_rnr_err"));
        assertEquals(0, new SiteReader(root, "mlx5_0").counter(1, "rcvd_rnr_err"));
    }

    @Test
    void whatIsNotSaidIsUnknown() throws IOException {
        write("sys/class/infiniband/mlx5_0/device/numa_node", "-1");
        assertEquals(PortSite.UNKNOWN, new SiteReader(root, "mlx5_0").read(1));
        assertTrue(new SiteReader(root, "smi0").read(1).management());
    }
}
