package dev.verba.hwtests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.hwtests.SecondLane;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Plain JVMs on two hosts. */
@SecondLane
class NoLauncherTest {
    private final Hosts hosts = Hosts.plain();

    @AfterEach
    void stop() {
        try (hosts) {
            assertEquals("", hosts.onBoth("ls /dev/shm"));
        }
    }

    private Command on(int host, String words) {
        return hosts.script(Hosts.ON + " node" + host + " '" + words + "'");
    }

    private Running pod(int host, int rank, int size, String address, String variables, String twist) {
        return on(
                        host,
                        "JOB_COMPLETION_INDEX=" + rank + " WORLD_SIZE=" + size + " MASTER_ADDR=" + address
                                + " MASTER_PORT=29500 VERBA_SECRET=ours " + variables + " " + Hosts.java(Exchange.class)
                                + " " + twist)
                .start();
    }

    @Test
    void podsMeetAtANameThatResolvesLate() throws InterruptedException {
        String verbose = "VERBA_MCA_btl_base_verbose=1";
        try (Running second = pod(2, 1, 3, "job-0.service", verbose, "");
                Running third = pod(1, 2, 3, "job-0.service", verbose, "");
                Running first = pod(1, 0, 3, "job-0.service", verbose, "")) {
            first.await("its listener", () -> hosts.on(1, "ss -ltn").contains(":29500"));
            Thread.sleep(500);
            hosts.on(1, "echo 10.1.0.1 job-0.service >>/etc/hosts");
            Result root = first.finish().expectStatus(0);
            root.expectErrorOnce("link to rank 2 uses shm").expectErrorOnce("link to rank 1 uses tcp");
            assertEquals(
                    "rank 0 on node1 is right\nrank 1 on node2 is right\nrank 2 on node1 is right\n",
                    root.out() + second.finish().out() + third.finish().out());
        }
    }

    @Test
    void aHostThatVanishesIsNoticedAtBothEnds() {
        String hasty = "VERBA_MCA_btl_tcp_host_timeout=2";
        try (Running first = pod(1, 0, 2, "node1", hasty, "idle");
                Running second = pod(2, 1, 2, "node1", hasty, "idle")) {
            first.awaitOutput(out -> out.contains("ready"));
            second.awaitOutput(out -> out.contains("ready"));
            hosts.on(2, "ip link set eth0 down; ip link set eth1 down");
            for (Running pod : List.of(first, second)) {
                pod.finish().expectStatus(1).expectErrorOnce("MPI_ERR_PROC_ABORTED");
            }
        }
    }

    @Test
    void loneJvmsJoinAndConnect() {
        try (Running server = on(1, Hosts.java(Loner.class)).start()) {
            Result client = on(2, Hosts.java(Loner.class)).run().expectStatus(0);
            assertEquals("node2 met node1 by tcp\n".repeat(2), client.out());
            assertEquals(
                    "node1 met node2 by tcp\n".repeat(2),
                    server.finish().expectStatus(0).out());
        }
    }

    @Test
    void aJoinThatCannotWorkFailsAtBothEnds() {
        String hidden = "VERBA_MCA_btl_tcp_if_include=lo " + Hosts.java(Loner.class);
        try (Running server = on(1, hidden).start()) {
            for (Result end : List.of(on(2, hidden).run(), server.finish())) {
                assertTrue(
                        end.expectStatus(0).out().matches("MPI_ERR_PORT.*cannot reach the other.*\n"), end::toString);
            }
        }
    }
}
