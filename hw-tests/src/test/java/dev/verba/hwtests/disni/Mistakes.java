package dev.verba.hwtests.disni;

import static dev.verba.hwtests.disni.Checks.refused;
import static dev.verba.hwtests.disni.Checks.same;

import com.ibm.disni.RdmaEndpoint;
import com.ibm.disni.RdmaEndpointGroup;
import com.ibm.disni.verbs.IbvMr;
import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.IbvSge;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaConnParam;
import com.ibm.disni.verbs.SVCPostSend;
import com.ibm.disni.verbs.StatefulVerbCall;
import dev.verba.hwtests.disni.Checks.Action;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;

/** Each mistake gets an exception that names it. This runs in a guest, as an ordinary user who may lock 4 MiB. */
record Mistakes(InetAddress own) {
    /** On the guests' cable, where nobody has it. */
    private static final String NOBODY = "198.51.100.99";

    /** The guests have no route to it. */
    private static final String UNROUTED = "203.0.113.1";

    void check(Checks checks) {
        checks.run("freed calls", this::freedCallsThrow);
        checks.run("closed objects", this::closedObjectsThrow);
        checks.run("closing under another thread", this::closingEndsOtherThreadsCalls);
        checks.run("bad requests", this::badRequestsAreNamed);
        checks.run("steps out of order", this::stepsOutOfOrderAreNamed);
        checks.run("locked memory", this::theLockedMemoryLimitIsNamed);
        checks.run("bad addresses", this::badAddressesAreNamed);
    }

    private static List<StatefulVerbCall<?>> prepareEveryCall(Loop loop) throws IOException {
        return List.of(
                loop.send(),
                loop.receive(),
                loop.near().queue().poll(new IbvWC[] {new IbvWC()}, 1),
                loop.near().queue().reqNotification(false),
                loop.near().domain().regMr(loop.nearMemory().buffer(), 0),
                loop.nearMemory().region().deregMr());
    }

    private void freedCallsThrow() throws Exception {
        Loop loop = Loop.on(own);
        for (StatefulVerbCall<?> call : prepareEveryCall(loop)) {
            same(true, call.isValid());
            call.free().free();
            same(false, call.isValid());
            refused("freed", call::execute);
        }
        refused("freed", () -> loop.send().free().getWrMod(0));
        loop.destroyBackwards();
    }

    private void closedObjectsThrow() throws Exception {
        Loop loop = Loop.on(own);
        RawEnd end = loop.near();
        List<StatefulVerbCall<?>> calls = prepareEveryCall(loop);
        loop.destroyBackwards();
        calls.forEach(call -> refused("is closed", call::execute));
        List<Action> uses = List.of(
                loop::send,
                loop::receive,
                end.id()::disconnect,
                end.id()::destroyQP,
                end.id()::destroyId,
                end.id()::getSource,
                end.queue()::destroyCQ,
                end.channel()::destroyCompChannel,
                end.domain()::deallocPd,
                end.id().getCmChannel()::destroyEventChannel,
                () -> end.id().connect(new RdmaConnParam()),
                () -> end.id().getCmChannel().getCmEvent(0),
                () -> end.id().getCmChannel().createId(RdmaCm.RDMA_PS_TCP),
                () -> end.channel().getCqEvent(end.queue(), 0),
                () -> end.id().getVerbs().createCQ(end.channel(), 1, 0));
        uses.forEach(use -> refused("is closed", use));
        same(IbvQP.IBV_QPS_ERR, end.pair().getState());
    }

    private void closingEndsOtherThreadsCalls() throws Exception {
        for (int round = 0; round < 3; round++) {
            Loop loop = Loop.on(own);
            RawEnd end = loop.near();
            List<Action> uses = List.of(
                    end.queue().poll(new IbvWC[] {new IbvWC()}, 1)::execute,
                    end.pair()::getState,
                    () -> end.channel().getCqEvent(end.queue(), -1),
                    () -> end.id().getCmChannel().getCmEvent(-1));
            CountDownLatch started = new CountDownLatch(uses.size());
            List<Future<?>> users = new ArrayList<>();
            for (Action use : uses) {
                users.add(Checks.inBackground(() -> {
                    started.countDown();
                    while (true) {
                        use.run();
                        end.id().getSource();
                    }
                }));
            }
            started.await();
            loop.destroyBackwards();
            users.forEach(user -> refused("is closed", user::get));
        }
    }

    private void badRequestsAreNamed() throws Exception {
        Loop loop = Loop.on(own);
        IbvQP pair = loop.near().pair();
        SVCPostSend send = loop.send();
        send.getWrMod(0).setSend_flags(IbvSendWR.IBV_SEND_INLINE);
        SVCPostSend.SgeMod entry = send.getWrMod(0).getSgeMod(0);
        entry.setLength(1000);
        refused("1000 bytes inline", send::execute);
        entry.setLength(-1);
        refused("length is -1", send::execute);
        entry.setLength(8);
        entry.setAddr(64);
        refused("not in this process's memory", send::execute);
        refused("no request 1", () -> send.getWrMod(1));
        refused("opcode is 8", () -> pair.postSend(List.of(Memory.request(1, 8)), null));
        IbvSge[] many = Collections.nCopies(40, loop.nearMemory().entry(0, 1)).toArray(IbvSge[]::new);
        refused("40 scatter entries", () -> pair.postRecv(List.of(Memory.receive(1, many)), null));
        refused("queue is full", pair.postRecv(Collections.nCopies(1000, Memory.receive(1)), null)::execute);
        IbvPd domain = loop.near().domain();
        refused("allocateDirect", () -> domain.regMr(ByteBuffer.allocate(8), 0));
        refused("On-demand", () -> domain.regMr(loop.nearMemory().buffer(), IbvMr.IBV_ACCESS_ON_DEMAND));
        refused("at 0x40", domain.regMr(64, 8, 0)::execute);
        refused("not made by a verbs call", () -> new IbvQP(1).postSend(List.of(), null));
        loop.destroyBackwards();
    }

    private void stepsOutOfOrderAreNamed() throws Exception {
        RdmaCmId fresh = RawEnd.newId();
        same(null, fresh.getVerbs());
        same(-1, fresh.disconnect());
        refused("has not been resolved", () -> fresh.resolveRoute(100));
        refused("no queue pair", () -> fresh.connect(new RdmaConnParam()));
        RawEnd end = RawEnd.towards(new InetSocketAddress(own, 4799));
        refused("no device yet", () -> fresh.createQP(end.domain(), new IbvQPInitAttr()));
        refused("already has a queue pair", () -> end.id().createQP(end.domain(), new IbvQPInitAttr()));
        refused("not connected", end.pair().postSend(List.of(Memory.request(1, IbvSendWR.IBV_WR_SEND)), null)::execute);
        end.destroy();
    }

    private void theLockedMemoryLimitIsNamed() throws Exception {
        IbvPd domain = RawEnd.listen(new InetSocketAddress(own, 0)).getVerbs().allocPd();
        refused("locked memory limit is 4096 KiB", domain.regMr(ByteBuffer.allocateDirect(5 << 20), 0)::execute);
        Memory.register(domain, 1024).deregister();
    }

    private void badAddressesAreNamed() throws Exception {
        RdmaEndpointGroup<? extends RdmaEndpoint> group = EndpointLevel.newGroup(false);
        for (String host : List.of("127.0.0.1", NOBODY)) {
            refused(
                    host + " is not the address of an RDMA device of this host. Its devices are: rxe0 on eth0",
                    () -> group.createServerEndpoint().bind(new InetSocketAddress(host, 4798), 1));
        }
        Map.of(
                        "127.0.0.1",
                        "not the address of an RDMA device",
                        UNROUTED,
                        "no RDMA device of this host has a route",
                        NOBODY,
                        "unreachable",
                        own.getHostAddress(),
                        "nothing listens")
                .forEach((host, words) ->
                        refused(words, () -> group.createEndpoint().connect(new InetSocketAddress(host, 4798), 500)));
        refused("no known address", () -> RawEnd.newId().bindAddr(InetSocketAddress.createUnresolved("absent", 1)));
        group.close();
    }
}
