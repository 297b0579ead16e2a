package dev.verba.tests.hook;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.api.hook.MpiCall;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import mpi.Comm;
import mpi.Datatype;
import mpi.File;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.Span;
import mpi.ThreadRanks;
import mpi.Win;
import mpi.tool.Call;
import mpi.tool.Communication;
import mpi.tool.Communication.Form;
import mpi.tool.Transfer;
import org.junit.jupiter.api.function.Executable;

/** What {@link Communication} says of calls. Each public method is a scene. */
final class DescriptionScenes {
    private static final int RANKS = 3;
    private static final int PEER = 2;
    private static final int TAG = 9;

    /** Blocks sent and received at the root, and then elsewhere, on a ring of three. */
    private static final Map<String, String> BLOCKS = Map.ofEntries(
            Map.entry("i?[sbrp]?send|r?put|r?accumulate|file_i?write.*", "1010"),
            Map.entry("i?[mp]?recv|r?get|file_i?read.*", "0101"),
            Map.entry("i?sendrecv.*|i?allreduce|i?(ex)?scan|r?get_accumulate|fetch_and_op|compare_and_swap", "1111"),
            Map.entry("i?bcast", "1001"),
            Map.entry("i?reduce", "1110"),
            Map.entry("i?gatherv?", "1310"),
            Map.entry("i?scatterv?", "3101"),
            Map.entry("i?allgatherv?", "1313"),
            Map.entry("i?alltoall[vw]?", "3333"),
            Map.entry("i?reduce_scatter(_block)?", "3131"),
            Map.entry("i?neighbor_allgatherv?", "1212"),
            Map.entry("i?neighbor_alltoall[vw]?", "2222"));

    private DescriptionScenes() {}

    /** Ends a call before the library sees it. */
    private static final class Seen extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient Call call;

        Seen(Call call) {
            super(null, null, false, false);
            this.call = call;
        }
    }

    private static Communication describe(Executable call) {
        Puppet.OUTER.set(seen -> {
            throw new Seen(seen);
        });
        try {
            return assertThrows(Seen.class, call).call.communication();
        } finally {
            Puppet.OUTER.remove();
        }
    }

    /** A method with a buffer is found by reflection, so a new one that tools cannot read fails here. */
    public static void everyCallWithABufferIsUnderstood() throws IOException {
        Path path = Files.createTempFile("described", null);
        ThreadRanks.of(RANKS).run(world -> {
            try (Intracomm ring = world.createCart(new int[] {RANKS}, new boolean[] {true}, false);
                    Win win = Win.allocate(0, 1, null, world);
                    File file = new File(world, path.toString(), MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE)) {
                if (world.getRank() == PEER) {
                    world.send(null, 0, MPI.INT, 0, TAG);
                } else if (world.getRank() == 0) {
                    Message message = new Message();
                    message.mProbe(MPI.ANY_SOURCE, MPI.ANY_TAG, world);
                    int forms = 0;
                    for (Object target : List.of(ring, win, file, message)) {
                        for (Method method : target.getClass().getMethods()) {
                            forms += hasBuffer(method) ? check(target, method, 0) + check(target, method, 1) : 0;
                        }
                    }
                    assertTrue(forms > 800, "only " + forms);
                    message.mRecv(null, 0, MPI.INT);
                }
            }
        });
    }

    private static boolean hasBuffer(Method method) {
        return method.isAnnotationPresent(MpiCall.class)
                && !method.getAnnotation(MpiCall.class).value().endsWith("_end")
                && names(method).stream().anyMatch(name -> name.matches("(send|recv)?buf|origin"));
    }

    private static List<String> names(Method method) {
        return Stream.of(method.getParameters()).map(Parameter::getName).toList();
    }

    private static int check(Object target, Method method, int root) {
        String operation = method.getAnnotation(MpiCall.class).value();
        String name = operation.toLowerCase(Locale.ROOT).replaceAll("^mpi_|_init$", "");
        String where = method + " with the root " + root;
        String blocks = BLOCKS.entrySet().stream()
                .filter(entry -> name.matches(entry.getKey()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("nothing is expected of " + where))
                .getValue();
        int sent = blocks.charAt(2 * root) - '0';
        int received = blocks.charAt(2 * root + 1) - '0';
        if (root == 0
                && name.matches("i?(gather|scatter)v")
                && names(method).stream().noneMatch(n -> n.endsWith("counts"))) {
            return 0; // That form is for the other ranks.
        }
        if (root == 1
                && name.matches("i?(gather|scatter)v")
                && !names(method).contains(sent > 0 ? "sendbuf" : "recvbuf")) {
            return 0; // That form is for the root.
        }
        int items = name.contains("_and_") ? 1 : 5;
        Object[] arguments = Stream.of(method.getParameters())
                .map(parameter -> valueOf(parameter, items, sent, received, root))
                .toArray();
        Communication what = describe(() -> {
            try {
                method.invoke(target, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
        assertNotNull(what, where);
        Class<?> result = method.getReturnType();
        Form form = result == Prequest.class
                ? Form.PERSISTENT
                : result == Request.class ? Form.NON_BLOCKING : Form.BLOCKING;
        assertEquals(form, what.form(), where);
        assertEquals(names(method).contains("root") ? root : MPI.UNDEFINED, what.root(), where);
        assertEquals(names(method).contains("op") ? MPI.MAX : null, what.op(), where);
        boolean message = name.matches(".*(send|recv).*");
        expect(what.sent(), sent, items, message || target instanceof Win, message, where);
        expect(what.received(), received, items, message || target instanceof Win, message, where);
        return 1;
    }

    private static void expect(Transfer transfer, int blocks, int items, boolean peer, boolean tag, String where) {
        if (blocks == 0) {
            assertNull(transfer, where);
            return;
        }
        assertNotNull(transfer, where);
        assertNotNull(transfer.buffer(), where);
        assertEquals(
                List.of(blocks, (long) blocks * items, 4L * blocks * items, (long) items, MPI.INT),
                List.of(
                        transfer.blocks(),
                        transfer.count(),
                        transfer.bytes(),
                        transfer.count(blocks - 1),
                        transfer.type()),
                where);
        assertEquals(peer ? PEER : MPI.UNDEFINED, transfer.worldPeer(), where);
        assertEquals(tag ? TAG : MPI.UNDEFINED, transfer.tag(), where);
    }

    private static Object valueOf(Parameter parameter, int items, int sent, int received, int root) {
        String name = parameter.getName();
        Class<?> type = parameter.getType();
        int blocks = name.equals("sendbuf") ? sent : name.equals("recvbuf") ? received : Math.max(sent, received);
        if (type.isArray()) {
            Object each = Array.newInstance(type.getComponentType(), RANKS);
            for (int block = 0; block < RANKS; block++) {
                Array.set(each, block, single(name, type.getComponentType(), items, root));
            }
            return each;
        }
        return single(name, type, type == Span.class ? blocks * items : items, root);
    }

    private static Object single(String name, Class<?> type, int items, int root) {
        if (type.isPrimitive()) {
            return switch (name) {
                case "root" -> root;
                case "dest", "source", "targetRank" -> PEER;
                case "tag", "sendtag", "recvtag" -> TAG;
                case "partitions" -> 1;
                default -> name.toLowerCase(Locale.ROOT).contains("count") && !name.startsWith("target") ? items : 77;
            };
        }
        Map<Class<?>, Object> samples =
                Map.of(Span.class, Span.of(new int[items]), Datatype.class, MPI.INT, Op.class, MPI.MAX);
        return type.isAssignableFrom(IntBuffer.class) ? IntBuffer.allocate(99) : samples.get(type);
    }

    public static void theTwoDirectionsAreToldApart() {
        ThreadRanks.of(RANKS).run(world -> {
            Intracomm reversed = world.split(0, -world.getRank());
            int[] out = new int[9];
            double[] in = new double[9];
            Communication swap = describe(
                    () -> reversed.sendRecv(Span.of(out, 2, 3), 0, 4, Span.of(in), MPI.ANY_SOURCE, MPI.ANY_TAG));
            assertSame(reversed, swap.comm());
            assertEquals(List.of(out, 8L, 12L, 0, 2, 4), summary(swap.sent()));
            assertEquals(List.of(in, 0L, 72L, MPI.ANY_SOURCE, MPI.ANY_SOURCE, MPI.ANY_TAG), summary(swap.received()));
            assertFalse(swap.isCollective());
            assertEquals(swap.commId(), world.allReduce(swap.commId(), MPI.MAX));
            assertEquals(0, describe(world::barrier).commId());

            int[] counts = {1, 2, 3};
            Communication gather = describe(() -> world.allGatherv(in, counts, new int[] {0, 1, 3}, MPI.DOUBLE));
            assertEquals(8L * counts[world.getRank()], gather.sent().bytes());
            assertEquals(48, gather.received().bytes());
            assertEquals(
                    24,
                    describe(() -> world.pSendInit(out, 3, 2, MPI.INT, 0, 0, null))
                            .sent()
                            .bytes());
            assertEquals(
                    0,
                    describe(() -> world.send(out, 9, MPI.INT, MPI.PROC_NULL, 0))
                            .sent()
                            .bytes());
            assertEquals(
                    TAG,
                    describe(() -> new Message().imProbe(1, TAG, world))
                            .received()
                            .tag());
            Comm throughBridge = world;
            assertTrue(describe(() -> throughBridge.dupWithInfo(MPI.INFO_NULL)).isCollective());
            assertNull(describe(world::getRank));
        });
    }

    private static List<Object> summary(Transfer of) {
        return List.of(of.buffer(), of.offsetBytes(), of.bytes(), of.peer(), of.worldPeer(), of.tag());
    }

    public static void anIntercommunicatorsRootFacesTheOtherGroup() {
        ThreadRanks.of(RANKS).run(world -> {
            int rank = world.getRank();
            Intercomm between = world.createIntercomm(world.split(rank / 2, 0), 0, rank < 2 ? 2 : 0, 0);
            int root = List.of(MPI.PROC_NULL, MPI.ROOT, 1).get(rank);
            Communication what = describe(() -> between.gather(new int[2], 2, MPI.INT, new int[2], 2, MPI.INT, root));
            assertEquals(List.of(rank == 2, rank == 1), List.of(what.sent() != null, what.received() != null));
            assertEquals(rank < 2 ? 2 : 0, what.worldRank(0));
            assertTrue(rank != 1 || what.received().blocks() == 1);
        });
    }

    public static void wrongArgumentsReachTheLibrary() {
        ThreadRanks.of(1).run(world -> {
            Comm freed = world.dup();
            freed.free();
            Map<Executable, Integer> mistakes = Map.of(
                    () -> world.send(new int[1], 1, null, 0, 0),
                    MPI.ERR_TYPE,
                    () -> world.send(new int[1], -1, MPI.INT, 0, 0),
                    MPI.ERR_COUNT,
                    () -> world.send(new int[1], 1, MPI.INT, 5, 0),
                    MPI.ERR_RANK,
                    () -> world.bcast(new int[1], 1, MPI.INT, -7),
                    MPI.ERR_ROOT,
                    () -> world.allGatherv(new int[1], new int[0], new int[0], MPI.INT),
                    MPI.ERR_COUNT,
                    () -> new Message().mRecv(null, 0, MPI.INT),
                    MPI.ERR_REQUEST,
                    () -> Request.waitAll(new Request[1]),
                    MPI.ERR_REQUEST,
                    freed::barrier,
                    MPI.ERR_COMM);
            mistakes.forEach((call, errorClass) -> assertEquals(
                    errorClass, assertThrows(MPIException.class, call).getErrorClass()));
        });
    }
}
