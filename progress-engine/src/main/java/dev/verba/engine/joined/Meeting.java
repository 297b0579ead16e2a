package dev.verba.engine.joined;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.HostMap;
import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.joined.ControlNote.Kind;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.connect.PortAddress;
import dev.verba.engine.transport.connect.PortConnection;
import dev.verba.engine.transport.connect.PortListener;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in forming a job. Rank 0 listens until all have called and proved the secret, and then stops listening and
 * welcomes them with a new job's identity. So a later job at that address shares neither a listener nor a key with this one.
 */
final class Meeting implements AutoCloseable {
    /** An earlier job at the same address may be about to give the port up. */
    private static final Duration BIND_TIME = Duration.ofSeconds(10);

    private static final long NAP_MILLIS = 50;
    private static final long MAX_RETRY_MILLIS = 500;
    private static final String NO_PORT = "-";

    private final Invitation place;
    private final Params params;
    private final Duration patience;
    private final BooleanSupplier isCancelled;
    private final boolean tolerant;
    private final BlockingQueue<PortConnection> callers = new LinkedBlockingQueue<>(Invitation.MAX_RANKS);
    /** To be closed at the end, unless the job has taken their sockets. */
    private final Set<PortConnection> lines = new HashSet<>();

    private @Nullable PortListener listener;
    private @Nullable PortAddress root;
    private byte[] key = {};
    private long startNanos;
    private volatile String state = "nothing has been heard of the others.";
    private volatile @Nullable Throwable listenerFailure;

    Meeting(Invitation place, Params params, Duration patience, BooleanSupplier isCancelled) {
        this.place = place;
        this.params = params;
        this.patience = patience;
        this.isCancelled = isCancelled;
        this.tolerant = params.get(Deaths.TOLERATED);
    }

    /** Runs the program's all-gather, on its own thread, and starts the clock. */
    void prepare() {
        switch (place.venue()) {
            case Venue.Address address -> key = digest(address.secret().getBytes(UTF_8));
            case Venue.Exchange exchange -> {
                try {
                    root = exchangeAddress(exchange);
                    key = root.secret();
                } catch (Exception e) {
                    close();
                    if (e instanceof InterruptedException) {
                        Thread.currentThread().interrupt();
                    }
                    throw e instanceof BootstrapException own ? own : failure("the all-gather failed: " + e, e);
                }
            }
        }
        startNanos = System.nanoTime();
    }

    private PortAddress exchangeAddress(Venue.Exchange exchange) throws Exception {
        String own = NO_PORT;
        if (place.rank() == 0) {
            key = PortAddress.newSecret();
            try {
                own = listenAnywhere().address().name();
            } catch (IOException e) {
                own = "it cannot listen on " + e.getMessage(); // The others are waiting in the all-gather.
            }
        }
        List<String> all = exchange.allGather(place.rank() + " " + own);
        List<String> ofRoot = all.stream().filter(said -> said.startsWith("0 ")).toList();
        if (all.size() != place.size() || ofRoot.size() != 1) {
            throw failure(
                    "the all-gather gave " + all.size() + " strings, " + ofRoot.size() + " of them from a rank 0. It"
                            + " must give every rank the strings of all " + place.size() + ".",
                    null);
        }
        String name = ofRoot.getFirst().substring(2);
        if (!PortAddress.looksLikeName(name)) {
            throw failure("rank 0 has no address: " + name + ".", null);
        }
        return PortAddress.named(name);
    }

    JoinedJob attend() throws IOException, InterruptedException {
        String host = HostIdentity.read();
        return place.rank() == 0 ? gather(host) : call(host);
    }

    private JoinedJob gather(String host) throws IOException, InterruptedException {
        if (place.venue() instanceof Venue.Address address && place.size() > 1) {
            listenAt(address);
        }
        Roll roll = new Roll(place.size(), tolerant);
        for (long looked = System.nanoTime(); !roll.isFull(); ) {
            PortConnection caller = nextCaller();
            if (caller != null) {
                answer(caller, roll);
            }
            if (caller == null || System.nanoTime() - looked > TimeUnit.MILLISECONDS.toNanos(MAX_RETRY_MILLIS)) {
                looked = System.nanoTime();
                state = roll.absentees();
                if (nanosLeft() <= 0 || roll.isOverdue()) {
                    tell(roll, new ControlNote(Kind.REFUSED).with(timedOut()));
                    throw failure(timedOut(), null);
                }
            }
        }
        stopListening();
        JobIdentity drawn = JobIdentity.random();
        ControlNote welcome = new ControlNote(Kind.WELCOME).with(drawn.id()).with(drawn.secret());
        List<Roll.Hello> others = roll.entries().stream().map(Roll.Entry::hello).toList();
        HostMap hosts = HostMap.ofNames(
                place.size(), rank -> rank == 0 ? host : others.get(rank - 1).host());
        welcome.with(hosts.hostOf(0)).with(new byte[0]);
        others.forEach(other -> welcome.with(hosts.hostOf(other.rank())).with(other.endpoints()));
        tell(roll, welcome);
        JoinedJob job = newJob(drawn.id(), drawn.secret(), hosts);
        return completed(job, () -> {
            for (Roll.Entry entry : roll.entries()) {
                job.add(entry.hello().rank(), entry.line().negotiation().takeSocket());
            }
            job.start();
        });
    }

    private void answer(PortConnection caller, Roll roll) {
        try {
            String refusal = roll.admit(Roll.Hello.read(ByteBuffer.wrap(caller.receive())), caller);
            caller.send((refusal == null
                            ? new ControlNote(Kind.ADMITTED)
                            : new ControlNote(Kind.REFUSED).with(refusal + "."))
                    .bytes());
            if (refusal == null) {
                caller.waitWithoutLimit();
                return;
            }
        } catch (IOException _) {
            // It has gone, and may come again.
        }
        caller.close();
        lines.remove(caller);
    }

    private static void tell(Roll roll, ControlNote note) {
        byte[] bytes = note.bytes();
        for (Roll.Entry entry : roll.entries()) {
            try {
                entry.line().send(bytes);
            } catch (IOException _) {
                // If the job forms, the closed socket is that rank's death.
            }
        }
    }

    private JoinedJob call(String host) throws IOException, InterruptedException {
        byte[] endpoints = tolerant ? listenAnywhere().address().encodedEndpoints() : new byte[0];
        PortConnection line = null;
        for (long nap = 1; line == null; nap = Math.min(2 * nap, MAX_RETRY_MILLIS)) {
            line = tryToEnrol(host, endpoints);
            if (line == null) {
                if (nanosLeft() <= 0) {
                    throw failure(timedOut(), null);
                }
                Thread.sleep(Math.min(nap, 1 + TimeUnit.NANOSECONDS.toMillis(nanosLeft())));
            }
        }
        state = "it has reached rank 0, which waits for others.";
        ByteBuffer welcome;
        try {
            welcome = answerOn(line);
        } catch (IOException e) {
            throw failure("rank 0 has gone before all ranks had come: " + e.getMessage() + ".", e);
        }
        String id = ControlNote.text(welcome);
        byte[] nonce = ControlNote.bytes(welcome);
        int[] hosts = new int[place.size()];
        List<byte[]> listeners = new ArrayList<>();
        for (int rank = 0; rank < hosts.length; rank++) {
            hosts[rank] = welcome.getInt();
            listeners.add(ControlNote.bytes(welcome));
        }
        JoinedJob job = newJob(id, nonce, new HostMap(hosts));
        PortConnection toRoot = line;
        return completed(job, () -> {
            job.add(0, toRoot.negotiation().takeSocket());
            job.start();
            if (tolerant) {
                meetThePeers(job, listeners);
            }
        });
    }

    /** {@return the line to rank 0, or null if that cannot be reached yet} */
    private @Nullable PortConnection tryToEnrol(String host, byte[] endpoints) {
        String where = place.venue() instanceof Venue.Address address ? " at " + address : "";
        state = "rank 0 is missing" + where + ": nothing answers.";
        PortConnection line = null;
        try {
            line = PortListener.call(params, rootAddress());
            lines.add(line);
            int millisLeft = Math.clamp(TimeUnit.NANOSECONDS.toMillis(nanosLeft()), 0, Integer.MAX_VALUE);
            line.send(new Roll.Hello(place.rank(), place.size(), millisLeft, host, endpoints)
                    .note()
                    .bytes());
            line.waitWithoutLimit();
            var _ = answerOn(line);
            return line;
        } catch (IOException e) {
            if (line != null) {
                line.close();
                lines.remove(line);
            }
            state = "rank 0 is missing" + where + ": "
                    + (e instanceof UnknownHostException ? "the name does not resolve" : e.getMessage())
                    + ". If it is running, check the address, firewalls, and that both have the same secret.";
            return null;
        }
    }

    private PortAddress rootAddress() throws UnknownHostException {
        return place.venue() instanceof Venue.Address(String host, int port, String _)
                ? new PortAddress(
                        Stream.of(InetAddress.getAllByName(host))
                                .map(address -> new InetSocketAddress(address, port))
                                .toList(),
                        key)
                : Objects.requireNonNull(root);
    }

    private ByteBuffer answerOn(PortConnection line) throws IOException {
        ByteBuffer note = ByteBuffer.wrap(line.receive());
        if (ControlNote.kind(note) == Kind.REFUSED) {
            throw failure(ControlNote.text(note), null);
        }
        return note;
    }

    /** Each rank calls those below it, and answers those above. */
    private void meetThePeers(JoinedJob job, List<byte[]> listeners) throws IOException, InterruptedException {
        state = "all ranks have reached rank 0, but not each other. Check firewalls.";
        for (int peer = 1; peer < place.rank(); peer++) {
            PortConnection line = PortListener.call(params, PortAddress.of(listeners.get(peer), key));
            lines.add(line);
            line.send(new ControlNote(Kind.HELLO)
                    .with(job.jobId())
                    .with(place.rank())
                    .bytes());
            line.waitWithoutLimit();
            job.add(peer, line.negotiation().takeSocket());
        }
        for (int due = place.size() - 1 - place.rank(); due > 0; ) {
            job.checkRunning();
            PortConnection line = nextCaller();
            if (line != null) {
                ByteBuffer hello = ByteBuffer.wrap(line.receive());
                if (ControlNote.kind(hello) == Kind.HELLO
                        && ControlNote.text(hello).equals(job.jobId())) {
                    line.waitWithoutLimit();
                    job.add(hello.getInt(), line.negotiation().takeSocket());
                    due--;
                }
            }
        }
    }

    private interface Step {
        void run() throws IOException, InterruptedException;
    }

    private static JoinedJob completed(JoinedJob job, Step rest) throws IOException, InterruptedException {
        try {
            rest.run();
            return job;
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            job.end(job.rank(), "rank " + job.rank() + " could not join: " + e);
            job.close();
            throw e;
        }
    }

    /** The job's secret is made at each end, and never travels. */
    private JoinedJob newJob(String id, byte[] nonce, HostMap hosts) throws IOException {
        JobIdentity identity = new JobIdentity(id, HexFormat.of().formatHex(digest(nonce, key)));
        return new JoinedJob(place, identity, hosts, tolerant, isCancelled);
    }

    private static byte[] digest(byte[]... parts) {
        try {
            MessageDigest sha = MessageDigest.getInstance("SHA-256");
            Stream.of(parts).forEach(sha::update);
            return sha.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256", e);
        }
    }

    private PortListener listenAnywhere() throws IOException {
        listener = place.venue() instanceof Venue.Address address && address.isLoopback()
                ? PortListener.at(
                        params,
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        key,
                        this::queue,
                        this::broken)
                : PortListener.anywhere(params, place.rank(), key, this::queue, this::broken);
        return listener;
    }

    /** The name may not resolve yet, or stand for a service's address that no interface has, so it listens on all. */
    private void listenAt(Venue.Address address) throws IOException, InterruptedException {
        InetSocketAddress local = address.isLoopback()
                ? new InetSocketAddress(address.host(), address.port())
                : new InetSocketAddress(address.port());
        while (listener == null) {
            try {
                listener = PortListener.at(params, local, key, this::queue, this::broken);
            } catch (BindException e) {
                if (nanosLeft() <= 0 || System.nanoTime() - startNanos > BIND_TIME.toNanos()) {
                    throw failure(
                            "it cannot listen on port " + address.port() + " (" + e.getMessage()
                                    + "). Give the job a port that nothing else on rank 0's host uses.",
                            e);
                }
                Thread.sleep(NAP_MILLIS);
            }
        }
    }

    private void queue(PortConnection caller) {
        if (!callers.offer(caller)) {
            caller.close();
        }
    }

    private void broken(Thread thread, Throwable failure) {
        listenerFailure = new IllegalStateException(thread.getName() + ": " + failure, failure);
    }

    private @Nullable PortConnection nextCaller() throws InterruptedException {
        Throwable failure = listenerFailure;
        if (failure != null) {
            throw failure(failure.getMessage(), failure);
        }
        PortConnection caller = callers.poll(NAP_MILLIS, TimeUnit.MILLISECONDS);
        if (caller != null) {
            lines.add(caller);
        }
        return caller;
    }

    long nanosLeft() {
        return TimeUnit.NANOSECONDS.convert(patience) - (System.nanoTime() - startNanos);
    }

    /** {@return what this rank is waiting for} Any thread may ask. */
    String state() {
        return state;
    }

    String timedOut() {
        return "the time is up, and " + state + " To wait longer, raise " + Joining.TIMEOUT.name() + ".";
    }

    BootstrapException failure(@Nullable String reason, @Nullable Throwable cause) {
        String text = "Rank " + place.rank() + " cannot join its job: " + reason;
        return cause == null ? new BootstrapException(text) : new BootstrapException(text, cause);
    }

    private void stopListening() {
        if (listener != null) {
            listener.close();
            listener = null;
        }
    }

    @Override
    public void close() {
        stopListening();
        callers.forEach(PortConnection::close);
        lines.forEach(PortConnection::close);
    }
}
