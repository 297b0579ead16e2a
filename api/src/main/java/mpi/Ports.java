package mpi;

import dev.verba.engine.Errands;
import dev.verba.engine.OtherJobs;
import dev.verba.engine.os.Descriptors;
import dev.verba.engine.transport.connect.PortConnection;
import dev.verba.engine.transport.tie.Port;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Ports, published names, and the way from one leader to another through a port. */
final class Ports {
    private interface Step<T extends @Nullable Object> {
        T run(OtherJobs jobs) throws IOException;
    }

    private Ports() {}

    private static <T extends @Nullable Object> T run(int errorClass, String failure, Step<T> step) {
        LocalRank rank = LocalRank.current();
        try (var _ = rank.enter()) {
            return step.run(rank.engine.otherJobs());
        } catch (IOException e) {
            throw rank.raise(new Mistake(
                    errorClass, failure + ": " + Descriptors.explain(e).getMessage() + ".", e));
        } catch (RuntimeException | Error e) {
            throw rank.raise(e);
        }
    }

    static String open() {
        return run(
                MPI.ERR_PORT, "No port can be opened", jobs -> jobs.openPort().name());
    }

    static void close(String name) {
        run(MPI.ERR_PORT, "The port cannot be closed", jobs -> {
            jobs.closePort(own(jobs, name));
            return name;
        });
    }

    /** Errors leave a port's name out, since it holds a secret. */
    private static Port own(OtherJobs jobs, String name) {
        Port port = jobs.port(Mistake.requireGiven(name, MPI.ERR_PORT, "port").strip());
        if (port == null) {
            throw new Mistake(
                    MPI.ERR_PORT,
                    "This rank has no open port of that name. Use one that openPort gave to this very rank.");
        }
        return port;
    }

    static void publish(String service, String port) {
        run(MPI.ERR_SERVICE, "The name cannot be published", jobs -> {
            if (!jobs.names().publish(given(service), Mistake.requireGiven(port, MPI.ERR_ARG, "port"))) {
                throw new Mistake(
                        MPI.ERR_SERVICE,
                        "The name \"" + service
                                + "\" is published for another port already. Unpublish it first, or choose another.");
            }
            return service;
        });
    }

    static void unpublish(String service, String port) {
        run(MPI.ERR_SERVICE, "The name cannot be unpublished", jobs -> {
            if (!jobs.names().unpublish(given(service), Mistake.requireGiven(port, MPI.ERR_ARG, "port"))) {
                throw new Mistake(
                        MPI.ERR_SERVICE,
                        "This job has not published the name \"" + service
                                + "\" for that port. Give what publishName was given.");
            }
            return service;
        });
    }

    static String lookUp(String service) {
        return run(MPI.ERR_NAME, "The name cannot be looked up", jobs -> {
            String port = jobs.names().lookUp(given(service));
            if (port == null) {
                throw new Mistake(
                        MPI.ERR_NAME,
                        "None of your running jobs on this host has published the name \"" + service
                                + "\". Start the server first, or try again.");
            }
            return port;
        });
    }

    private static String given(String service) {
        return Mistake.requireGiven(service, MPI.ERR_ARG, "service");
    }

    static Intercomm accept(CommState comm, String port, int root) {
        comm.checkRoot(root);
        OtherJobs jobs = comm.rank.engine.otherJobs();
        return Bridging.connect(comm, root, () -> awaitCaller(jobs, own(jobs, port)));
    }

    static Bridging.Leaders awaitCaller(OtherJobs jobs, Port port) {
        try {
            return new Call(jobs.errands(), jobs.errands().run(port::accept), true);
        } catch (IOException e) {
            throw new Mistake(MPI.ERR_PORT, "The port accepts no caller: " + e.getMessage() + ".", e);
        }
    }

    static Intercomm connect(CommState comm, String port, int root) {
        comm.checkRoot(root);
        OtherJobs jobs = comm.rank.engine.otherJobs();
        return Bridging.connect(comm, root, () -> {
            try {
                return new Call(
                        jobs.errands(),
                        jobs.connect(
                                Mistake.requireGiven(port, MPI.ERR_PORT, "port").strip()),
                        false);
            } catch (IllegalArgumentException e) {
                throw new Mistake(
                        MPI.ERR_PORT,
                        "That is not a port's name: " + e.getMessage() + ". Pass all that openPort gave.");
            } catch (Descriptors.ExhaustedException e) {
                throw new Mistake(MPI.ERR_PORT, "The port cannot be called: " + e.getMessage() + ".", e);
            } catch (IOException e) {
                throw new Mistake(
                        MPI.ERR_PORT,
                        "The port is closed or out of reach: " + e.getMessage()
                                + ". Check that its job still runs; that of a one-host job is open to that host alone.",
                        e);
            }
        });
    }

    /** The two ends take turns, since neither's socket need have room for all that it has to say. */
    private record Call(Errands errands, PortConnection visit, boolean speaksFirst) implements Bridging.Leaders {
        @Override
        public byte[] swap(byte[] ours) {
            try {
                return errands.run(() -> {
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
                        MPI.ERR_PORT, "The job at the other end of the port has gone: " + e.getMessage() + ".", e);
            }
        }

        @Override
        public void close() {
            visit.close();
        }
    }
}
