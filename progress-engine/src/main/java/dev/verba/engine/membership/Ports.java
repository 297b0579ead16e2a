package dev.verba.engine.membership;

import dev.verba.engine.bootstrap.PublishedNames;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.os.Descriptors;
import dev.verba.engine.os.Uninterruptibly;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.connect.PortAddress;
import dev.verba.engine.transport.connect.PortConnection;
import dev.verba.engine.transport.connect.PortListener;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;

/** Ports, published names, and the way from one leader to another through a port. The lock is held. */
public final class Ports {
    private static final int MAX_PORTS = 1024;
    private static final String REMEDY =
            "Check firewalls, or name a network that both hosts are on with btl_tcp_if_include.";

    private final TransportContext context;
    private final BlockingCalls blockingCalls;
    private final PublishedNames names;
    private final Map<String, Port> open = new HashMap<>();

    Ports(TransportContext context, BlockingCalls blockingCalls) {
        this.context = context;
        this.blockingCalls = blockingCalls;
        this.names = new PublishedNames(context.bootstrap().jobId());
    }

    private static Mistake failed(int errorClass, String failure, IOException cause) {
        return new Mistake(
                errorClass, failure + ": " + Descriptors.explain(cause).getMessage() + ".", cause);
    }

    public String open() {
        try {
            return openPort(false).name();
        } catch (IOException e) {
            throw failed(ErrorClass.PORT, "No port can be opened", e);
        }
    }

    Port openPort(boolean forKin) throws IOException {
        if (open.size() == MAX_PORTS) {
            throw new IOException("this rank has " + MAX_PORTS + " open, which is the limit; close some");
        }
        Port port = new Port(context, forKin);
        open.put(port.name(), port);
        return port;
    }

    public void close(String name) {
        close(own(name));
    }

    void close(Port port) {
        open.remove(port.name());
        port.close();
    }

    void closeAll() {
        names.close();
        open.values().forEach(Port::close);
        open.clear();
    }

    /** Errors leave a port's name out, since it holds a secret. */
    private Port own(String name) {
        Port port = open.get(Mistake.requireGiven(name, ErrorClass.PORT, "port").strip());
        if (port == null) {
            throw new Mistake(
                    ErrorClass.PORT,
                    "This rank has no open port of that name. Use one that openPort gave to this very rank.");
        }
        return port;
    }

    public void publish(String service, String port) {
        try {
            if (!names.publish(given(service), Mistake.requireGiven(port, ErrorClass.ARG, "port"))) {
                throw new Mistake(
                        ErrorClass.SERVICE,
                        "The name \"" + service
                                + "\" is published for another port already. Unpublish it first, or choose another.");
            }
        } catch (IOException e) {
            throw failed(ErrorClass.SERVICE, "The name cannot be published", e);
        }
    }

    public void unpublish(String service, String port) {
        try {
            if (!names.unpublish(given(service), Mistake.requireGiven(port, ErrorClass.ARG, "port"))) {
                throw new Mistake(
                        ErrorClass.SERVICE,
                        "This job has not published the name \"" + service
                                + "\" for that port. Give what publishName was given.");
            }
        } catch (IOException e) {
            throw failed(ErrorClass.SERVICE, "The name cannot be unpublished", e);
        }
    }

    public String lookUp(String service) {
        try {
            String port = names.lookUp(given(service));
            if (port == null) {
                throw new Mistake(
                        ErrorClass.NAME,
                        "None of your running jobs on this host has published the name \"" + service
                                + "\". Start the server first, or try again.");
            }
            return port;
        } catch (IOException e) {
            throw failed(ErrorClass.NAME, "The name cannot be looked up", e);
        }
    }

    private static String given(String service) {
        return Mistake.requireGiven(service, ErrorClass.ARG, "service");
    }

    public LeaderLink accept(String name) {
        return awaitCaller(own(name));
    }

    LeaderLink awaitCaller(Port port) {
        try {
            return new Call(blockingCalls, blockingCalls.run(port::accept), true);
        } catch (IOException e) {
            throw new Mistake(ErrorClass.PORT, "The port accepts no caller: " + e.getMessage() + ".", e);
        }
    }

    /** Waits until the port's owner accepts. */
    public LeaderLink connect(String port) {
        String name = Mistake.requireGiven(port, ErrorClass.PORT, "port").strip();
        try {
            return new Call(blockingCalls, blockingCalls.run(() -> Port.connect(context, name)), false);
        } catch (IllegalArgumentException e) {
            throw new Mistake(
                    ErrorClass.PORT, "That is not a port's name: " + e.getMessage() + ". Pass all that openPort gave.");
        } catch (Descriptors.ExhaustedException e) {
            throw new Mistake(ErrorClass.PORT, "The port cannot be called: " + e.getMessage() + ".", e);
        } catch (IOException e) {
            throw new Mistake(
                    ErrorClass.PORT,
                    "The port is closed or out of reach: " + e.getMessage() + ". It may have ended. " + REMEDY,
                    e);
        }
    }

    /** {@return why that port does not let this rank in, or else nothing} Its owner does not notice the call. */
    public String whyUnreachable(String name) {
        try {
            return blockingCalls.run(() -> {
                PortListener.call(context.params(), PortAddress.named(name)).close();
                return "";
            });
        } catch (IOException | IllegalArgumentException e) {
            return "One end cannot reach the other: " + e.getMessage() + ". " + REMEDY;
        }
    }

    /** {@return what the process at the socket's other end says in turn} The lock is not held. */
    public static String swap(Socket socket, String ours) {
        try {
            return Uninterruptibly.call(() -> {
                new DataOutputStream(socket.getOutputStream()).writeUTF(ours);
                return new DataInputStream(socket.getInputStream()).readUTF();
            });
        } catch (IOException e) {
            throw new Mistake(
                    ErrorClass.OTHER,
                    "The socket failed (" + e + "). It must be connected to a process that joins too.",
                    e);
        }
    }

    /** The two ends take turns, since neither's socket need have room for all that it has to say. */
    private record Call(BlockingCalls blockingCalls, PortConnection visit, boolean speaksFirst) implements LeaderLink {
        @Override
        public byte[] swap(byte[] ours) {
            try {
                return blockingCalls.run(() -> {
                    if (speaksFirst) {
                        visit.send(ours);
                        return visit.receive();
                    }
                    byte[] theirs = visit.receive();
                    visit.send(ours);
                    return theirs;
                });
            } catch (IOException e) {
                throw new Mistake(
                        ErrorClass.PORT, "The job at the other end of the port has gone: " + e.getMessage() + ".", e);
            }
        }

        @Override
        public void close() {
            visit.close();
        }
    }
}
