package dev.verba.tests.hook;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import mpi.Comm;
import mpi.Datatype;
import mpi.Grequest;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.RankFailedException;
import mpi.Request;
import mpi.ThreadRanks;
import mpi.UserFunction;
import mpi.Win;
import mpi.tool.Call;
import mpi.tool.Completion;
import mpi.tool.ToolContext;
import org.junit.jupiter.api.function.Executable;

/** What {@code mpi.tool} promises about calls, requests and a tool's life. Each public method is a scene. */
final class CallScenes {
    private CallScenes() {}

    /** Notes what it is told. */
    private static class Witness implements Puppet.Role {
        final List<String> calls = new CopyOnWriteArrayList<>();
        final List<String> completions = new ArrayList<>();

        @Override
        public Object intercept(Call call) {
            calls.add(call.operation()
                    + (call.isFromCallback() ? " in " + call.callSite().getMethodName() : ""));
            call.attach(call.operation());
            return call.proceed();
        }

        @Override
        public void completed(Completion completion) {
            completions.add(completion.origin().attachment() + " " + completion.outcome() + " tag "
                    + completion.status().getTag());
        }

        void expect(String... expected) {
            assertEquals(List.of(expected), completions);
            completions.clear();
        }
    }

    private static Witness watch(ThreadLocal<Puppet.Role> place) {
        Witness witness = new Witness();
        place.set(witness);
        return witness;
    }

    public static void anErrorNamesTheProgramsOwnCall() {
        ThreadRanks.of(1).run(world -> {
            assertNames("send", MPIException.class, () -> world.send(1, 7, 0));
            assertNames("recvArray", MPIException.class, () -> world.recvArray(int[].class, 7, 0));
            assertNames("new Win", MPIException.class, () -> new Win(new int[1], -1, 1, null, world));
            CompletableFuture<?> truncated =
                    world.iRecv(new int[1], 1, MPI.INT, 0, 0).toFuture();
            world.send(new int[2], 2, MPI.INT, 0, 0);
            assertNames("toFuture", CompletionException.class, truncated::join);
        });
    }

    private static void assertNames(String call, Class<? extends Exception> thrown, Executable mistake) {
        String message = assertThrows(thrown, mistake).getMessage();
        assertTrue(message.contains(", in " + call + ": "), message);
    }

    public static void argumentsCanBeReadAndChanged() {
        ThreadRanks.of(1).run(world -> {
            Puppet.OUTER.set(call -> {
                if (!call.operation().equals("MPI_Send")) {
                    return call.proceed();
                }
                assertEquals(List.of("buf", "count", "type", "dest", "tag"), call.argumentNames());
                assertEquals(List.of(2, MPI.INT, 0, 7), call.arguments().subList(1, 5));
                assertEquals(7, call.argument("tag"));
                assertThrows(IllegalArgumentException.class, () -> call.argument("root"));
                assertThrows(IllegalArgumentException.class, () -> call.with("tag", "eight"));
                assertThrows(IllegalArgumentException.class, () -> call.with(1, null));
                Call changed = call.with("tag", 8).with(1, 1);
                assertEquals(4, changed.communication().sent().bytes());
                return changed.proceed();
            });
            world.send(new int[] {5, 6}, 2, MPI.INT, 0, 7);
            int[] got = {-1, -1};
            world.recv(got, 2, MPI.INT, 0, 8);
            assertArrayEquals(new int[] {5, -1}, got);
        });
    }

    public static void misuseByAToolIsNamed() {
        ThreadRanks.of(1).run(world -> {
            List<Call> kept = new ArrayList<>();
            Puppet.INNER.set(call -> kept.add(call) ? "one" : null);
            String text =
                    assertThrows(IllegalStateException.class, world::getSize).getMessage();
            assertTrue(text.contains("inner returned a String from MPI_Comm_size"), text);
            assertThrows(IllegalStateException.class, kept.getFirst()::proceed);
            assertNull(kept.getFirst().callSite());
            Puppet.INNER.remove();
        });
    }

    public static void theCallSiteIsTheProgramsFromAnyThread() {
        ThreadRanks.of(1).run(world -> {
            List<StackTraceElement> sites = new ArrayList<>();
            Puppet.INNER.set(call -> {
                sites.add(
                        sites.isEmpty()
                                ? call.callSite()
                                : CompletableFuture.supplyAsync(call::callSite).join());
                return call.proceed();
            });
            int line = new Throwable().getStackTrace()[0].getLineNumber();
            world.barrier();
            var _ = world.allReduce(1.0, MPI.SUM);
            Puppet.INNER.remove();
            assertEquals(line + 1, sites.getFirst().getLineNumber());
            assertEquals(line + 2, sites.getLast().getLineNumber());
            assertEquals("CallScenes.java", sites.getLast().getFileName());
        });
    }

    public static void everyWayToCompleteIsTold() {
        List<Consumer<Request[]>> ways = List.of(
                one -> one[0].waitFor(),
                one -> one[0].test(),
                Request::waitAny,
                Request::testAny,
                Request::waitAll,
                Request::testAll,
                Request::waitSome,
                Request::testSome);
        ThreadRanks.of(1).run(world -> {
            Witness outer = watch(Puppet.OUTER);
            Witness inner = watch(Puppet.INNER);
            for (Consumer<Request[]> way : ways) {
                Request[] one = {world.iRecv(null, 0, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG)};
                world.sSend(null, 0, MPI.INT, 0, 3);
                var _ = one[0].getStatus();
                outer.expect();
                way.accept(one);
                way.accept(one);
                outer.expect("MPI_Irecv DONE tag 3");
                inner.expect("MPI_Irecv DONE tag 3");
            }
        });
    }

    public static void everyOutcomeIsTold() {
        ThreadRanks.of(1).run(world -> {
            Witness witness = watch(Puppet.OUTER);
            Prequest again = world.recvInit(new int[1], 1, MPI.INT, 0, MPI.ANY_TAG);
            again.start();
            world.send(null, 0, MPI.INT, 0, 1);
            again.waitFor();
            again.waitFor();
            again.start();
            world.send(new int[2], 2, MPI.INT, 0, 2);
            assertThrows(MPIException.class, again::waitFor);
            again.start();
            again.cancel();
            again.waitFor();
            assertTrue(witness.completions.removeLast().startsWith("MPI_Recv_init CANCELLED"));
            again.free();
            witness.expect("MPI_Recv_init DONE tag 1", "MPI_Recv_init FAILED tag 2");

            world.iSend(null, 0, MPI.INT, MPI.PROC_NULL, 0).free();
            world.iDup().getRequest().waitFor();
            int[] queries = {0};
            Grequest own = Grequest.start(status -> status.setTag(40 + ++queries[0]), () -> {}, _ -> {});
            own.complete();
            own.waitFor();
            witness.expect("MPI_Isend FREED tag -1", "MPI_Comm_idup DONE tag -1", "MPI_Grequest_start DONE tag 41");
        });
    }

    public static void aToolMayWaitInItsOwnWay() {
        ThreadRanks.of(1).run(world -> {
            Witness inner = watch(Puppet.INNER);
            Witness outer = new Witness() {
                @Override
                public Object intercept(Call call) {
                    if (call.operation().equals("MPI_Waitall")) {
                        Request first = call.requests().getFirst();
                        assertEquals("MPI_Irecv", call.originOf(first).attachment());
                        first.waitFor();
                        return null;
                    }
                    call.attach(call.operation());
                    return world.iRecv(null, 0, MPI.INT, MPI.PROC_NULL, 0);
                }
            };
            Puppet.OUTER.set(outer);
            Request.waitAll(new Request[] {world.iRecv(null, 0, MPI.INT, 0, 0)});
            Puppet.OUTER.remove();
            outer.expect("MPI_Irecv DONE tag -1");
            inner.expect();
            assertEquals(List.of(), inner.calls);
        });
    }

    public static void futuresAndLambdasWorkUnderTools() {
        ThreadRanks.of(1).run(world -> {
            Witness witness = watch(Puppet.OUTER);
            var future = world.iRecv(null, 0, MPI.INT, 0, 6).toFuture();
            world.send(null, 0, MPI.INT, 0, 6);
            future.join();
            witness.expect("MPI_Irecv DONE tag 6");

            Datatype pair = Datatype.createContiguous(2, MPI.INT);
            pair.commit();
            int[] sums = {10, 20};
            Comm.reduceLocal(new int[] {1, 2}, sums, 1, pair, Op.ofInts(Integer::sum, true));
            assertArrayEquals(new int[] {11, 22}, sums);
        });
    }

    public static void callsInTheProgramsCallbacksAreTheProgram() {
        ThreadRanks.of(1).run(world -> {
            Intracomm comm = world.dup();
            comm.setErrhandler(Comm.createErrhandler(CallScenes::handle));
            comm.setAttr(Comm.createKeyval(null, CallScenes::delete), 1);
            Op op = new Op(new Asking(), true);
            Witness witness = watch(Puppet.OUTER);
            comm.callErrhandler(MPI.ERR_OTHER);
            Comm.reduceLocal(new int[1], new int[1], 1, MPI.INT, op);
            comm.free();
            assertEquals(
                    List.of(
                            "MPI_Comm_call_errhandler",
                            "MPI_Comm_rank in handle",
                            "MPI_Reduce_local",
                            "MPI_Type_size in call",
                            "MPI_Comm_free",
                            "MPI_Comm_size in delete"),
                    witness.calls);
        });
    }

    private static void handle(Comm comm, MPIException error) {
        assertEquals(List.of(0, MPI.ERR_OTHER), List.of(comm.getRank(), error.getErrorClass()));
    }

    @SuppressWarnings("UnusedVariable")
    private static void delete(Comm comm, int keyval, Object value) {
        assertEquals(1, comm.getSize());
    }

    private static final class Asking extends UserFunction {
        @Override
        public void call(Object in, Object inOut, int count, Datatype type) {
            assertEquals(1, type.getSize());
        }
    }

    public static void toolsStartInOrderAndTheirOwnCallsAreUnseen() {
        List<String> steps = new CopyOnWriteArrayList<>();
        Witness outer = new Living("outer", steps);
        Puppet.OUTER.set(outer);
        Puppet.INNER.set(new Living("inner", steps));
        ThreadRanks.of(1).run(_ -> steps.add("program"));
        assertEquals(List.of("outer starts", "inner starts", "program", "inner finishes", "outer finishes"), steps);
        assertEquals(List.of("MPI_Init_thread", "MPI_Finalize"), outer.calls);

        steps.clear();
        assertThrows(RankFailedException.class, () -> ThreadRanks.of(1).run(world -> world.abort(3)));
        assertEquals(List.of("outer starts", "inner starts", "inner aborted", "outer aborted"), steps);
    }

    public static void aToolThatFinishesTogetherHidesNoMistake() {
        Puppet.OUTER.set(new Witness() {
            @Override
            public void finish() {
                MPI.COMM_WORLD.barrier();
            }
        });
        ThreadRanks job = ThreadRanks.of(2).within(Duration.ofSeconds(30));
        String deserted = assertThrows(
                        RankFailedException.class,
                        () -> job.run(world -> {
                            if (world.getRank() == 1) {
                                world.recv(null, 0, MPI.INT, 0, 0);
                            }
                        }))
                .getMessage();
        assertTrue(deserted.contains("already called MPI.Finalize"), deserted);
        String thrown = assertThrows(
                        RankFailedException.class,
                        () -> job.run(world -> {
                            try {
                                var _ = 1 / world.getRank();
                                world.recv(null, 0, MPI.INT, 0, 0);
                            } finally {
                                MPI.Finalize();
                            }
                        }))
                .getMessage();
        assertTrue(thrown.contains("by zero"), thrown);
    }

    private static final class Living extends Witness {
        private final String who;
        private final List<String> steps;
        private ToolContext context;

        Living(String who, List<String> steps) {
            this.who = who;
            this.steps = steps;
        }

        @Override
        public void start(ToolContext given) {
            context = given;
            CompletableFuture<Integer> asked = new CompletableFuture<>();
            given.startThread("own", () -> asked.complete(MPI.COMM_WORLD.getSize()));
            assertEquals(given.size(), asked.join());
            assertEquals(MPI.CONGRUENT, Comm.compare(given.world(), MPI.COMM_WORLD));
            assertSame(MPI.ERRORS_RETURN, given.world().getErrhandler());
            steps.add(who + " starts");
        }

        @Override
        public void finish() {
            Comm.reduceLocal(new int[1], new int[1], 1, MPI.INT, new Op(new Asking(), true));
            context.world().barrier();
            steps.add(who + " finishes");
        }

        @Override
        public void aborted() {
            steps.add(who + " aborted");
        }
    }
}
