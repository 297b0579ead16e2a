package mpi;

import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.comm.Bridging;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.comm.Duplication;
import dev.verba.engine.comm.FromGroups;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.membership.ConnectedJobs;
import dev.verba.engine.membership.LeaderLink;
import dev.verba.engine.membership.Ports;
import dev.verba.engine.membership.Spawning;
import dev.verba.engine.progress.Operation;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of the constructors that several methods share, and gives the engine's result a handle. */
final class NewComms {
    private NewComms() {}

    /** {@return {@code duplicate}, a null handle until now} */
    static <C extends Comm> C dup(Comm handle, C duplicate, @Nullable Info info) {
        return dup(handle, duplicate, info, true);
    }

    static <C extends Comm> C iDup(Comm handle, C duplicate, @Nullable Info info) {
        return dup(handle, duplicate, info, false);
    }

    private static <C extends Comm> C dup(Comm handle, C duplicate, @Nullable Info info, boolean blocking) {
        CommState comm = handle.state();
        try {
            Errhandler errhandler = comm.errhandler;
            Hints hints = info == null ? null : CommHints.DEFAULTS.with(info);
            Attributes<Comm> attributes = new Attributes<>(Comm.class);
            Duplication duplication = new Duplication(comm.communicator, made -> {
                CommState state = new CommState(comm.rank, made, errhandler, duplicate, attributes);
                state.hints = hints;
                state.objectCodec = comm.objectCodec;
                state.hasJobAttributes = comm.hasJobAttributes;
                state.isFromGroups = comm.isFromGroups;
                duplicate.bind(state);
            });
            comm.runLocked(_ -> {
                if (blocking) {
                    comm.run(duplication);
                } else {
                    duplicate.awaitState(comm.start(duplication));
                }
            });
            // Last, so that a copier that throws leaves no other rank waiting.
            comm.attributes.copyTo(comm.rank, handle, attributes);
            return duplicate;
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** {@return {@code living}, a null handle until now} */
    static <C extends Comm> C shrink(Comm handle, C living, boolean blocking) {
        handle.state().runLocked(comm -> {
            Operation shrinking = comm.communicator.survivors().shrink(made -> comm.bindChild(living, made, null));
            if (blocking) {
                comm.run(shrinking);
            } else {
                living.awaitState(comm.start(shrinking));
            }
        });
        return living;
    }

    /** Errors go to the new communicator's handler, with a null handle. */
    static <C extends Comm> C fromGroups(
            C child,
            String stringtag,
            Info info,
            Errhandler errhandler,
            Function<FromGroups, @Nullable Communicator> step) {
        LocalRank rank = LocalRank.current();
        try {
            Errhandler.suiting(child, errhandler);
        } catch (RuntimeException e) {
            throw rank.raise(e);
        }
        return Entries.call(rank, e -> errhandler.raise(rank, child, e), () -> {
            Communicator made = step.apply(new FromGroups(rank.self.communicator, stringtag));
            if (made != null) {
                new CommState(rank, made, errhandler, child)
                        .bindChild(child, made, info)
                        .state()
                        .isFromGroups = true;
            }
            return child;
        });
    }

    /** {@return an intercommunicator with the group whose leader the root reaches} The lock is held. */
    static Intercomm bridge(CommState comm, int root, Function<ConnectedJobs, LeaderLink> way) {
        comm.checkRoot(root);
        Communicator made = Bridging.connect(comm.communicator, root, () -> way.apply(comm.rank.engine.otherJobs()));
        return comm.bindChild(new Intercomm(), made, null);
    }

    static Intercomm accept(CommState comm, String port, int root) {
        return bridge(comm, root, jobs -> jobs.ports().accept(port));
    }

    static Intercomm connect(CommState comm, String port, int root) {
        return bridge(comm, root, jobs -> jobs.ports().connect(port));
    }

    static Intercomm connectToParents(CommState world, String port) {
        return bridgeToKin(world, 0, jobs -> jobs.ports().connect(port));
    }

    private static Intercomm bridgeToKin(CommState comm, int root, Function<ConnectedJobs, LeaderLink> way) {
        Communicator made = Bridging.connectKin(comm.communicator, root, () -> way.apply(comm.rank.engine.otherJobs()));
        return comm.bindChild(new Intercomm(), made, null);
    }

    /** Only the root's commands, arguments, counts and hints matter. The lock is held. */
    static Intercomm spawn(
            CommState comm,
            String[] commands,
            String @Nullable [][] argv,
            int[] maxprocs,
            Info @Nullable [] info,
            int root,
            int @Nullable [] errcodes) {
        comm.checkRoot(root);
        int[] codes = errcodes == null ? new int[0] : errcodes;
        try {
            if (comm.rank.engine.params().get(Deaths.TOLERATED)) {
                // No job is started for a group that has lost a rank already.
                comm.run(comm.communicator.channel().barrier());
            }
            Intercomm children = bridgeToKin(comm, root, jobs -> {
                List<Function<String, @Nullable String>> hints = new ArrayList<>();
                for (Info each : info == null ? new Info[0] : info) {
                    hints.add(key -> Info.valueIn(each, key));
                }
                var apps = Spawning.apps(commands, argv, maxprocs, info == null ? null : hints);
                return Spawning.start(jobs, LaunchFacts.forChildren(comm.rank, info), apps);
            });
            Arrays.fill(codes, 0, Math.min(codes.length, children.state().peerCount), MPI.SUCCESS);
            return children;
        } catch (Mistake e) {
            Arrays.fill(codes, e.errorClass);
            throw e;
        }
    }

    /** Each end opens a port and names it, and they meet at the lesser name. Whatever stops one end, it tells the other. */
    static Intercomm join(@Nullable Socket socket) {
        LocalRank rank = LocalRank.current();
        List<String> opened = new ArrayList<>();
        try {
            Socket line = Mistake.requireGiven(socket, MPI.ERR_ARG, "socket");
            String trouble = askPorts(ports -> {
                try {
                    opened.add(ports.open());
                    return "";
                } catch (Mistake e) {
                    return e.text();
                }
            });
            requireNoTrouble(line, trouble);
            String ours = opened.getFirst();
            String theirs = Ports.swap(line, ours);
            boolean accepts = ours.compareTo(theirs) < 0;
            requireNoTrouble(line, accepts ? "" : askPorts(ports -> ports.whyUnreachable(theirs)));
            return accepts ? MPI.COMM_SELF.accept(ours, 0) : MPI.COMM_SELF.connect(theirs, 0);
        } catch (RuntimeException e) {
            throw rank.raise(e);
        } finally {
            opened.forEach(Intracomm::closePort);
        }
    }

    private static void requireNoTrouble(Socket line, String own) {
        String other = Ports.swap(line, own);
        if (!own.isEmpty() || !other.isEmpty()) {
            throw new Mistake(MPI.ERR_PORT, own.isEmpty() ? "The other end has failed. " + other : own);
        }
    }

    static String askPorts(Function<Ports, String> step) {
        LocalRank rank = LocalRank.current();
        return rank.locked(() -> step.apply(rank.engine.otherJobs().ports()));
    }

    static void tellPorts(Consumer<Ports> step) {
        LocalRank rank = LocalRank.current();
        rank.runLocked(() -> step.accept(rank.engine.otherJobs().ports()));
    }
}
