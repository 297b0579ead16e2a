package dev.verba.tests.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.strict.Rack;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The contract for RDMA on each card of the strict double. */
@Tag("slow")
@ParameterizedClass(name = "{0}")
@MethodSource("transports")
class CardsContractTest extends TransportContractTest {
    static Stream<String> transports() {
        return Stream.of(Profile.values()).map(Profile::name);
    }

    @Test
    void whicheverCallFailsFramesArriveIntactOrTheLinkIsReportedLost() throws Exception {
        List<Integer> sizes = List.of(1, 200, 9000, 8, 30_000, 70, 30_000, 3);
        Rack.injectIntoEveryCall(
                Profile.valueOf(transport),
                2,
                rack -> Job.runOrFallBack(rack, 2, rank -> {
                    int peer = 1 - rank.id;
                    sizes.forEach(bytes -> rank.send(peer, bytes));
                    rank.awaitFrames(peer, sizes.size());
                    assertEquals(sizes, rank.received(peer));
                }));
    }
}
