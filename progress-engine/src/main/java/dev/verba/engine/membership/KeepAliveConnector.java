package dev.verba.engine.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.CrashReport;
import dev.verba.engine.os.Descriptors;
import dev.verba.engine.os.HelperThread;
import dev.verba.engine.transport.LinkMaker;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.connect.PortAddress;
import dev.verba.engine.transport.connect.PortConnection;
import dev.verba.engine.transport.connect.PortListener;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Makes the {@link KeepAliveSession} and the link to each rank of another job. Of two ranks, one calls twice at the other's door: first
 * for the session and then for the link. Each session has a thread, which sets it up and then watches it.
 */
public final class KeepAliveConnector implements AutoCloseable {
    /** Both ranks have just left one collective step, so only a dead one takes this long. */
    private static final Duration CALL_TIME = Duration.ofMinutes(5);

    private final TransportContext context;
    private final String ownName;
    private final LinkMaker linkMaker;
    private final CrashReport guard;
    /** By whether it is for jobs of the same launcher. The engine's lock guards it. */
    private final Map<Boolean, PortListener> doors = new HashMap<>();

    /** By caller. A call can come before this rank has heard of the caller. */
    private final Map<String, BlockingQueue<PortConnection>> calls = new ConcurrentHashMap<>();

    private final Set<KeepAliveSession> watches = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    public KeepAliveConnector(TransportContext context, String ownName, LinkMaker linkMaker) {
        this.context = context;
        this.ownName = ownName;
        this.linkMaker = linkMaker;
        this.guard = CrashReport.forHelpers(context.bootstrap());
    }

    /** {@return what another rank needs to call this one} */
    public String address(boolean forKin) throws IOException {
        PortListener door = doors.get(forKin);
        if (door == null) {
            door = PortListener.open(
                    context,
                    forKin,
                    visit -> new HelperThread("verba-keep-alive-answer", guard, () -> admit(visit)).start());
            doors.put(forKin, door);
        }
        return door.address().name();
    }

    private void admit(PortConnection visit) {
        try {
            if (!callsOf(new String(visit.receive(), UTF_8)).offer(visit)) {
                visit.close();
            }
        } catch (IOException _) {
            visit.close();
        }
    }

    private BlockingQueue<PortConnection> callsOf(String name) {
        return calls.computeIfAbsent(name, _ -> new LinkedBlockingQueue<>(1));
    }

    /**
     * Starts making a session, as the other rank must too.
     *
     * @param onLoss told why, on the session's thread, if it cannot be made or the rank dies while it is needed
     * @param clearUp runs there if the rank ends without Finalize, needed or not
     */
    public void start(
            KeepAliveSession session,
            int peer,
            String name,
            String address,
            Consumer<String> onLoss,
            Runnable clearUp) {
        Thread thread = new HelperThread("verba-keep-alive", guard, () -> {
            try {
                boolean inOrder = session.watch(setUp(peer, name, address));
                if (!closed && !session.hasHeardLeave()) {
                    clearUp.run();
                }
                if (!inOrder && !closed) {
                    onLoss.accept("it has died or aborted");
                }
            } catch (IOException | InterruptedException | RuntimeException e) {
                if (!closed && Descriptors.caused(e)) {
                    guard.uncaughtException(Thread.currentThread(), e);
                } else if (!closed) {
                    onLoss.accept("setting up the link failed: " + e);
                }
            } finally {
                watches.remove(session);
            }
        });
        watches.add(session);
        thread.start();
    }

    /** {@return the session's socket} */
    private PortConnection setUp(int peer, String name, String address) throws IOException, InterruptedException {
        PortConnection line = meet(name, address);
        try (PortConnection forLink = meet(name, address)) {
            linkMaker.connected(peer, forLink.negotiation());
        } finally {
            calls.remove(name);
        }
        return line;
    }

    boolean isToCall(String name) {
        return ownName.compareTo(name) < 0;
    }

    private PortConnection meet(String name, String address) throws IOException, InterruptedException {
        if (isToCall(name)) {
            PortConnection visit = PortListener.call(context.params(), PortAddress.named(address));
            visit.send(ownName.getBytes(UTF_8));
            visit.receive();
            return visit;
        }
        PortConnection visit = callsOf(name).poll(CALL_TIME.toSeconds(), TimeUnit.SECONDS);
        if (visit == null) {
            throw new IOException("it did not call within " + CALL_TIME.toMinutes() + " minutes");
        }
        visit.send(new byte[0]);
        return visit;
    }

    @Override
    public void close() {
        closed = true;
        doors.values().forEach(PortListener::close);
        watches.forEach(KeepAliveSession::close);
    }
}
