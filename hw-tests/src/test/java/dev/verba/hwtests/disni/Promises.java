package dev.verba.hwtests.disni;

import static dev.verba.hwtests.disni.Checks.same;

import com.ibm.disni.verbs.IbvContext;
import com.ibm.disni.verbs.IbvMr;
import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.SVCPollCq;
import com.ibm.disni.verbs.SVCPostRecv;
import com.ibm.disni.verbs.SVCPostSend;
import com.ibm.disni.verbs.SVCReqNotify;
import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** What a correct program may rely on, beyond moving its data. */
record Promises(InetAddress own) {
    void check(Checks checks) {
        checks.run("getters", this::gettersTellTheTruth);
        checks.run("time-outs", this::waitsTimeOut);
        checks.run("no allocation", this::preparedCallsAllocateNothing);
        checks.run("threads", this::threadsShareAQueue);
        checks.run("reachability", this::aBufferIsKeptUntilItIsDeregistered);
        checks.run("no leaks", this::destroyingInAnyOrderReleasesAll);
    }

    private void gettersTellTheTruth() throws Exception {
        Loop loop = Loop.on(own);
        RawEnd end = loop.near();
        IbvContext context = end.id().getVerbs();
        IbvQP pair = end.pair();
        same(context.getCmd_fd(), loop.listener().getVerbs().getCmd_fd());
        same(true, context.getNumCompVectors() > 0);
        same(-1, context.queryOdpSupport());
        same(List.of(context, end.domain()), List.of(pair.getContext(), pair.getPd()));
        same(List.of(end.queue(), end.queue()), List.of(pair.getSend_cq(), pair.getRecv_cq()));
        same(List.of(IbvQP.IBV_QPS_RTS, (int) IbvQP.IBV_QPT_RC), List.of(pair.getState(), pair.getQp_type()));
        same(false, pair.getHandle() == loop.far().pair().getHandle());
        same(false, end.domain().getHandle() == loop.far().domain().getHandle());
        same(
                false,
                loop.nearMemory().region().getHandle()
                        == loop.farMemory().region().getHandle());
        same(context, loop.nearMemory().region().getContext());
        same(end.channel(), end.queue().getChannel());
        same(true, end.queue().getCqe() >= 3 * RawEnd.DEPTH);
        same(pair, end.id().getQp());
        same(List.of((int) RdmaCm.RDMA_PS_TCP, 1), List.of(end.id().getPs(), (int)
                end.id().getPort_num()));
        same(end.id().getSource(), loop.far().id().getDestination());
        end.id().disconnect();
        same(IbvQP.IBV_QPS_ERR, pair.getState());
        loop.destroyBackwards();
    }

    private void waitsTimeOut() throws Exception {
        Loop loop = Loop.on(own);
        RawEnd far = loop.far();
        far.queue().reqNotification(true).execute();
        loop.receive().execute().execute();
        SVCPostSend send = loop.send().execute();
        loop.near().nextCompletion();
        for (int millis : new int[] {0, 1, 250}) {
            same(false, far.channel().getCqEvent(far.queue(), millis));
            same(null, far.id().getCmChannel().getCmEvent(millis));
        }
        send.getWrMod(0).setSend_flags(IbvSendWR.IBV_SEND_SOLICITED);
        send.execute();
        same(true, far.channel().getCqEvent(far.queue(), -1));
        loop.destroyBackwards();
    }

    private void preparedCallsAllocateNothing() throws Exception {
        Loop loop = Loop.on(own);
        SVCPostSend send = loop.send();
        SVCPostRecv receive = loop.receive();
        SVCReqNotify notify = loop.far().queue().reqNotification(true);
        SVCPollCq sent = loop.near().queue().poll(new IbvWC[] {new IbvWC()}, 1);
        SVCPollCq received = loop.far().queue().poll(new IbvWC[] {new IbvWC()}, 1);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 10 && least > 0; round++) { // The first rounds link and compile.
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 200; i++) {
                send.getWrMod(0).setSend_flags(IbvSendWR.IBV_SEND_SIGNALED | (i % 2 * IbvSendWR.IBV_SEND_INLINE));
                send.getWrMod(0).getSgeMod(0).setLength(i % 9);
                receive.execute();
                notify.execute();
                send.execute();
                awaitOne(sent);
                awaitOne(received);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        same(0L, least);
        loop.destroyBackwards();
    }

    private static void awaitOne(SVCPollCq poll) throws IOException {
        while (poll.execute().getPolls() == 0) {
            Thread.onSpinWait();
        }
    }

    /** There are more completions than one native poll takes. */
    private void threadsShareAQueue() throws Exception {
        Loop loop = Loop.on(own);
        int threads = 4;
        List<Future<?>> writers = new ArrayList<>();
        loop.nearMemory().fill(0, RawEnd.DEPTH, 7);
        for (int thread = 0; thread < threads; thread++) {
            int first = thread;
            writers.add(Checks.inBackground(() -> {
                for (int at = first; at < RawEnd.DEPTH; at += threads) {
                    IbvSendWR write = Memory.request(
                            at, IbvSendWR.IBV_WR_RDMA_WRITE, loop.nearMemory().entry(at, 1));
                    write.getRdma().setRemote_addr(loop.farMemory().region().getAddr() + at);
                    write.getRdma().setRkey(loop.farMemory().region().getRkey());
                    loop.near().pair().postSend(List.of(write), null).execute();
                }
            }));
        }
        for (Future<?> writer : writers) {
            writer.get();
        }
        IbvWC[] completions = Stream.generate(IbvWC::new).limit(RawEnd.DEPTH).toArray(IbvWC[]::new);
        SVCPollCq poll = loop.near().queue().poll(completions, completions.length);
        List<Long> ids = new ArrayList<>();
        while (ids.size() < RawEnd.DEPTH) {
            Arrays.stream(completions, 0, poll.execute().getPolls()).forEach(done -> ids.add(done.getWr_id()));
        }
        same((long) RawEnd.DEPTH, ids.stream().distinct().count());
        loop.farMemory().verify(0, RawEnd.DEPTH, 7);
        loop.destroyBackwards();
    }

    private void aBufferIsKeptUntilItIsDeregistered() throws Exception {
        IbvPd domain = RawEnd.listen(new InetSocketAddress(own, 0)).getVerbs().allocPd();
        Memory memory = Memory.register(domain, 1024);
        WeakReference<ByteBuffer> buffer = new WeakReference<>(memory.buffer());
        WeakReference<IbvMr> weakRegion = new WeakReference<>(memory.region());
        memory = null;
        domain = null;
        System.gc();
        same(false, buffer.refersTo(null));
        IbvMr region = weakRegion.get();
        region.deregMr().execute();
        System.gc();
        same(true, buffer.refersTo(null));
        same(false, region.isOpen());
    }

    private void destroyingInAnyOrderReleasesAll() throws Exception {
        List<String> before = heldByThisProcess();
        Loop loop = Loop.on(own);
        same(false, before.equals(heldByThisProcess()));
        loop.destroyBackwards();
        same(before, heldByThisProcess());
    }

    /** {@return its pinned memory, its queues' mappings and its channels' descriptors} */
    private static List<String> heldByThisProcess() throws IOException {
        List<String> held = new ArrayList<>();
        for (String file : List.of("/proc/self/status", "/proc/self/maps")) {
            Files.readAllLines(Path.of(file)).stream()
                    .filter(line -> line.startsWith("VmPin") || line.contains("infiniband"))
                    .forEach(held::add);
        }
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.filter(Files::isSymbolicLink).toList()) {
                if (Files.isSymbolicLink(descriptor)
                        && Files.readSymbolicLink(descriptor).toString().contains("infiniband")) {
                    held.add(descriptor.toString());
                }
            }
        }
        return held;
    }
}
