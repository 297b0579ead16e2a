package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_DOWN;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_INIT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import dev.verba.engine.params.Params;
import dev.verba.transport.rdma.strict.Faults.Fault;
import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.Profile;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DiagnosisTest extends OnStrictFabric {
    private final Host host = fabric.addHost(Profile.ROCE);

    private List<String> diagnose() {
        List<String> lines = new RdmaProvider(host).diagnose(Params.of(Map.of()));
        assertEquals(List.of(), host.opened(Object.class));
        return lines;
    }

    private void expectProblems(String... patterns) {
        assertLinesMatch(
                List.of(patterns),
                diagnose().stream().filter(line -> line.contains("Problem: ")).toList());
    }

    @Test
    void aHealthyHostShowsItsTablesAndWhatIsChosen() {
        host.addAdapter("mlx5_1", Profile.INFINIBAND);
        assertEquals("""
                mlx5_0: a shared receive queue, 16 reads at a time, queues of 32768
                  port mlx5_0:1: active, Ethernet, MTU 1024, largest message 1048576 bytes
                    100 Gb/s
                    GID 0: RoCE v1 fe80:0:0:0:0:0:0:65
                    GID 1: RoCE v2 fe80:0:0:0:0:0:0:65
                    GID 5: RoCE v1 192.0.2.101
                    GID 6: RoCE v2 192.0.2.101
                    traffic class 106
                mlx5_1: a shared receive queue, 16 reads at a time, queues of 32768
                  port mlx5_1:1: active, InfiniBand, LID 102, MTU 4096, largest message 1048576 bytes (chosen)
                    100 Gb/s
                    GID 0: fe80:0:0:0:0:0:0:66 (chosen)
                    P_Key 0x7fff: limited member
                    P_Key 0x8001: full member (chosen)
                mlx5_0:1 comes after mlx5_1:1: InfiniBand goes before RoCE
                memlock (ulimit -l): the locked-memory limit is unlimited""", String.join("\n", diagnose()));
    }

    @Test
    void eachFaultOfAPortHasItsRemedy() {
        host.adapter().state = IBV_PORT_DOWN;
        host.addAdapter("mlx5_1", Profile.INFINIBAND).state = IBV_PORT_INIT;
        host.addAdapter("mlx5_2", Profile.INFINIBAND).pkeys = List.of(0x7fff);
        host.addAdapter("mlx5_3", Profile.ROCE).gids.removeIf(gid -> gid == null || gid.isIpv4());
        host.addAdapter("other0", Profile.ROCE).hasReliableConnections = false;
        expectProblems(
                ".*mlx5_0:1 is down.*cable.*",
                ".*mlx5_1:1 is not active.*subnet manager.*",
                ".*limited member.*full membership",
                ".*GID 1 passes no router.*IP address",
                ".*no reliable connection.*btl_rdma_if_include.*");
    }

    @Test
    void lowLockedMemorySaysWhatItCosts() {
        host.lockedMemoryLimit = 8 << 20;
        expectProblems(".*above 3072 KiB are copied.*ulimit -l unlimited.*");
        host.lockedMemoryLimit = 0;
        expectProblems(".*not permitted.*locked memory below", ".*is 0 KiB and RDMA needs 1024 KiB.*limits.conf.*");
    }

    @Test
    void aDeviceThatCannotBeOpenedOrFoundSaysWhereToLook() {
        host.faults.plan(new Fault("ibv_open_device", 1));
        expectProblems(".*mlx5_0: ibv_open_device failed.*/dev/infiniband.*");
        host.removeAdapters();
        expectProblems(".*no RDMA device.*ibverbs-providers.*");
    }
}
