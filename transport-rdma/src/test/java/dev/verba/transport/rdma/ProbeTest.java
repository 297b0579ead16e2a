package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_DOWN;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_INIT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.strict.Adapter;
import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.Gid;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProbeTest extends OnStrictFabric {
    private final Host host = fabric.addHost(Profile.ROCE);

    private String choice(Map<String, String> params) throws TransportUnavailableException {
        return new RdmaProvider(host).probe(Params.of(params)).getFirst();
    }

    private String objection(Map<String, String> params) {
        TransportUnavailableException e = assertThrows(TransportUnavailableException.class, () -> choice(params));
        assertFalse(e.isAbsent());
        return e.getMessage();
    }

    @AfterEach
    void nothingIsLeftOpen() {
        assertEquals(List.of(), host.opened(Object.class));
    }

    @Test
    void noDeviceIsNoNews() {
        host.removeAdapters();
        assertTrue(assertThrows(TransportUnavailableException.class, () -> choice(Map.of()))
                .isAbsent());
    }

    @Test
    void infinibandComesFirstAndSoftwareLastUnlessDown() throws Exception {
        host.removeAdapters();
        host.addAdapter("rxe0", Profile.ROCE);
        Adapter roce = host.addAdapter("mlx5_0", Profile.ROCE);
        Adapter infiniband = host.addAdapter("mlx5_1", Profile.INFINIBAND);
        assertMentions(choice(Map.of()), "mlx5_1:1", "InfiniBand LID", "MTU 4096");
        infiniband.state = IBV_PORT_INIT;
        assertMentions(choice(Map.of()), "mlx5_0:1", "RoCE v2 192.0.2.");
        roce.state = IBV_PORT_DOWN;
        assertMentions(choice(Map.of()), "rxe0:1");
        assertMentions(
                objection(Map.of("btl_rdma_if_include", "mlx5_0,mlx5_1:1")), "mlx5_0:1 is down", "subnet manager");
    }

    @Test
    void theUsersListIsTriedInOrder() throws Exception {
        host.addAdapter("mlx5_1", Profile.INFINIBAND);
        assertMentions(choice(Map.of("btl_rdma_if_include", " mlx4_0:2 , mlx5_0:1,mlx5_1,")), "mlx5_0:1");
        assertMentions(objection(Map.of("btl_rdma_if_include", "mlx4_0")), "mlx4_0", "only mlx5_0, mlx5_1");
        assertMentions(objection(Map.of("btl_rdma_if_include", "mlx5_0:2")), "no mlx5_0:2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mlx5_0:", "mlx5_0:x", "mlx5_0:0", ":1", "a:1:2"})
    void aBadPortNameIsRefused(String name) {
        assertMentions(
                assertThrows(ParamException.class, () -> choice(Map.of("btl_rdma_if_include", name)))
                        .getMessage(),
                "DEVICE:PORT");
    }

    @Test
    void everyBadValueIsRefusedOnOpening() {
        for (Param<?> param : new RdmaProvider().parameters()) {
            assertThrows(ParamException.class, () -> open(host, Map.of(param.name(), ":")), param.name());
        }
    }

    @Test
    void gidsAreRankedOrChosen() throws Exception {
        assertMentions(choice(Map.of("btl_rdma_gid_index", "0")), "RoCE v1 fe80:", "GID index 0");
        assertMentions(objection(Map.of("btl_rdma_gid_index", "2")), "btl_rdma_gid_index 2");
        assertMentions(objection(Map.of("btl_rdma_gid_index", "200")), "btl_rdma_gid_index 200");
        List<Gid> gids = host.adapter().gids;
        gids.set(gids.size() - 1, new Gid(0x20010db8L << 32, 1, true));
        assertMentions(choice(Map.of()), "RoCE v2 2001:db8:");
        gids.removeLast();
        assertMentions(choice(Map.of()), "RoCE v2 fe80:");
        Collections.fill(gids, null);
        assertMentions(objection(Map.of()), "IP address");
    }

    @Test
    void aLinkLocalIpv4AddressIsPassedOverAndSubnetsPickThePort() throws Exception {
        host.adapter().addAddress("169.254.3.4");
        assertMentions(choice(Map.of()), "RoCE v2 192.0.2.");
        host.addAdapter("mlx5_1", Profile.ROCE).addAddress("198.51.100.7");
        String name = "btl_rdma_ipaddr_include";
        assertMentions(choice(Map.of(name, " 2001:db8::/32 , 198.51.100.0/24,")), "mlx5_1:1", "RoCE v2 198.51.100.7");
        assertMentions(objection(Map.of(name, "203.0.113.0/24")), "mlx5_1:1 has no address in " + name);
        assertThrows(ParamException.class, () -> choice(Map.of(name, "198.51.100.7")));
    }

    @Test
    void aPartitionIsFoundWhateverItsMembershipBit() throws Exception {
        host.removeAdapters();
        host.addAdapter("mlx5_0", Profile.INFINIBAND);
        assertMentions(choice(Map.of("btl_rdma_pkey", "1")), "P_Key 0x8001");
        assertMentions(objection(Map.of("btl_rdma_pkey", "0x8002")), "btl_rdma_pkey 0x2");
    }

    @Test
    void iwarpIsRefused() {
        host.adapter().attributes = new Device.Attributes(false, 1, 100, 100, 0, 1, 1);
        assertMentions(objection(Map.of()), "neither InfiniBand nor RoCE");
    }

    @Test
    void tooLittleLockedMemoryIsToldWithTheLimitAndTheNeed() {
        host.lockedMemoryLimit = 64 << 10;
        assertMentions(objection(Map.of()), "is 64 KiB", "needs 1024 KiB", "ulimit -l");
    }

    @ParameterizedTest
    @EnumSource
    void theStatedNeedIsEnough(Profile profile) throws Exception {
        Host tight = fabric.addHost(profile);
        tight.lockedMemoryLimit = 1024 << 10;
        Node near = open(tight, Map.of());
        Node far = open(profile);
        connect(near, far);
        exchangeFrames(near, far);
    }
}
