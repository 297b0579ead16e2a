package rdma;

import com.ibm.disni.RdmaEndpoint;
import com.ibm.disni.RdmaEndpointGroup;
import com.ibm.disni.RdmaPassiveEndpointGroup;
import com.ibm.disni.verbs.IbvMr;
import com.ibm.disni.verbs.IbvRecvWR;
import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.IbvSge;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.IbvWC.IbvWcOpcode;
import com.ibm.disni.verbs.IbvWC.IbvWcStatus;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.SVCPollCq;
import com.ibm.disni.verbs.SVCPostRecv;
import com.ibm.disni.verbs.SVCPostSend;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import timing.Spread;

/**
 * A polling ping-pong through DiSNI, in turns with {@code ib_send_lat}. Both send 64 bytes inline between two ends on this
 * host, and give half of the median round trip. Here the ends are two threads. The argument is the device's IP address.
 */
public final class DisniPingPong extends RdmaEndpoint {
    private static final int BYTES = 64;
    private static final int TRIPS = 3000;
    private static final int WARM_UP_ROUNDS = 4;
    private static final int ROUNDS = 7;
    private static final int DEPTH = 16;
    private static final int PORT = 18516;
    private static final int RECEIVED = IbvWcOpcode.IBV_WC_RECV.getOpcode();

    private final ByteBuffer buffer = ByteBuffer.allocateDirect(2 * BYTES);
    private final IbvWC[] completions = {new IbvWC(), new IbvWC()};
    private SVCPostSend send;
    private SVCPostRecv receive;
    private SVCPollCq poll;

    private DisniPingPong(RdmaEndpointGroup<DisniPingPong> group, RdmaCmId id, boolean serverSide) throws IOException {
        super(group, id, serverSide);
    }

    public static void main(String[] args) throws Exception {
        var address = new InetSocketAddress(InetAddress.getByName(args[0]), PORT);
        var group = new RdmaPassiveEndpointGroup<DisniPingPong>(1000, DEPTH, 4, 2 * DEPTH);
        group.init((id, serverSide) -> new DisniPingPong(group, id, serverSide));
        Future<DisniPingPong> accepted =
                inBackground(group.createServerEndpoint().bind(address, 1)::accept);
        DisniPingPong client = group.createEndpoint();
        client.connect(address, 5000);
        DisniPingPong server = accepted.get();

        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            client.microsWith(server);
        }
        double[] ratios = new double[ROUNDS];
        System.out.println("round  DiSNI us  ib_send_lat us  ratio");
        for (int round = 0; round < ROUNDS; round++) {
            double ours = client.microsWith(server);
            double theirs = perftestMicros(args[0], PORT + 1 + round);
            ratios[round] = ours / theirs;
            System.out.printf(Locale.ROOT, "%5d %9.2f %15.2f %6.2f%n", round + 1, ours, theirs, ratios[round]);
        }
        System.out.printf(Locale.ROOT, "median ratio %.2f%n", Spread.of(ratios).median());
        group.close();
    }

    @Override
    protected synchronized void init() throws IOException {
        IbvMr region = registerMemory(buffer).execute().free().getMr();
        IbvSendWR out = new IbvSendWR();
        out.setOpcode(IbvSendWR.IBV_WR_SEND);
        out.setSend_flags(IbvSendWR.IBV_SEND_SIGNALED | IbvSendWR.IBV_SEND_INLINE);
        out.setSg_list(entry(region, 0));
        send = postSend(List.of(out));
        IbvRecvWR in = new IbvRecvWR();
        in.setSg_list(entry(region, BYTES));
        receive = postRecv(List.of(in));
        poll = getCqProvider().getCQ().poll(completions, completions.length);
        for (int i = 0; i < DEPTH; i++) {
            receive.execute();
        }
    }

    @SuppressWarnings({"JdkObsolete", "NonApiType"}) // DiSNI takes no other list.
    private static LinkedList<IbvSge> entry(IbvMr region, int offset) {
        IbvSge entry = new IbvSge();
        entry.setAddr(region.getAddr() + offset);
        entry.setLength(BYTES);
        entry.setLkey(region.getLkey());
        return new LinkedList<>(List.of(entry));
    }

    private double microsWith(DisniPingPong server) throws Exception {
        Future<?> echo = inBackground(() -> {
            for (int trip = 0; trip < TRIPS; trip++) {
                server.receive(trip);
                server.send(trip);
            }
            return null;
        });
        double[] micros = new double[TRIPS];
        for (int trip = 0; trip < TRIPS; trip++) {
            long startNanos = System.nanoTime();
            send(trip);
            receive(trip);
            micros[trip] = (System.nanoTime() - startNanos) / 2000.0;
        }
        echo.get();
        return Spread.of(micros).median();
    }

    private void send(int trip) throws IOException {
        buffer.putInt(0, trip);
        send.execute();
    }

    private void receive(int trip) throws IOException {
        boolean received = false;
        while (!received) {
            int count = poll.execute().getPolls();
            for (int i = 0; i < count; i++) {
                if (completions[i].getStatus() != 0) {
                    throw new IOException("a request failed: " + IbvWcStatus.valueOf(completions[i].getStatus()));
                }
                received |= completions[i].getOpcode() == RECEIVED;
            }
        }
        if (buffer.getInt(BYTES) != trip) {
            throw new IOException("message " + buffer.getInt(BYTES) + " came in place of " + trip);
        }
        receive.execute();
    }

    private static double perftestMicros(String host, int port) throws Exception {
        String command = "ib_send_lat -R -F -s %d -I %1$d -n %d -p %d".formatted(BYTES, TRIPS, port);
        Process server = start(command);
        try {
            String output = "";
            for (int attempt = 0; attempt < 10; attempt++) { // The client fails until the server listens.
                Thread.sleep(500);
                output =
                        new String(start(command + " " + host).getInputStream().readAllBytes(), StandardCharsets.UTF_8);
                // The columns are bytes, iterations, least, most and median.
                Matcher row = Pattern.compile(BYTES + "\\s+" + TRIPS + "\\s+\\S+\\s+\\S+\\s+(\\S+)")
                        .matcher(output);
                if (row.find()) {
                    return Double.parseDouble(row.group(1));
                }
            }
            throw new IOException("ib_send_lat gave no result:\n" + output);
        } finally {
            server.destroy();
            server.waitFor();
        }
    }

    private static Process start(String command) throws IOException {
        return new ProcessBuilder(command.split(" ", -1))
                .redirectErrorStream(true)
                .start();
    }

    private static <T> Future<T> inBackground(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }
}
