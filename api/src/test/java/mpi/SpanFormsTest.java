package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.api.hook.MpiCall;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.io.TempDir;

/** Every form that takes spans does just what its older form does with the same part of an array. */
class SpanFormsTest {
    private static final int RANKS = 3;
    private static final int IN_AT = 3;
    private static final int OUT_AT = 5;
    private static final int[] COUNTS = {2, 2, 2};
    private static final int[] PLACES = {5, 0, 2};

    /** One rank's arrays, and the calls that it has made on spans of them. */
    private static final class Trial {
        final int[] in = new int[24];
        final int[] out = new int[24];
        final Object oldIn = MPI.slice(in, IN_AT);
        final Object oldOut = MPI.slice(out, OUT_AT);
        final Set<Method> called = new HashSet<>();
        final int rank = MPI.COMM_WORLD.getRank();

        Span in(int count) {
            return Span.of(in, IN_AT, count);
        }

        Span out(int count) {
            return Span.of(out, OUT_AT, count);
        }

        void reset() {
            Arrays.setAll(in, i -> 100 * rank + i);
            Arrays.setAll(out, i -> -1000 * (rank + 1) - i);
        }

        /** Compares the three forms of a collective on spans with its older, blocking form. */
        void collective(Comm comm, String name, List<?> spans, List<?> old) throws ReflectiveOperationException {
            reset();
            call(comm, name, old);
            int[] expected = out.clone();
            List<Object> withInfo = new ArrayList<>(spans);
            withInfo.add(MPI.INFO_NULL);
            for (String form : List.of(name, nonBlocking(name), name + "Init")) {
                reset();
                finish(call(comm, form, form.endsWith("Init") ? withInfo : spans));
                assertArrayEquals(expected, out, form + spans);
            }
        }

        Object call(Object target, String name, List<?> arguments) throws ReflectiveOperationException {
            Method method = Stream.of(target.getClass().getMethods())
                    .filter(found -> found.getName().equals(name) && accepts(found, arguments))
                    .findFirst()
                    .orElseThrow(() -> new NoSuchMethodException(name + arguments));
            called.add(method);
            return method.invoke(target, arguments.toArray());
        }

        void expectCalledAll(Class<?>... chapters) {
            List<Method> missed = Stream.of(chapters)
                    .flatMap(chapter -> Stream.of(chapter.getMethods()))
                    .filter(method -> method.isAnnotationPresent(MpiCall.class) && !called.contains(method))
                    .filter(method -> Stream.of(method.getParameterTypes())
                            .anyMatch(type -> type == Span.class || type == Span[].class))
                    .toList();
            assertEquals(List.of(), missed);
        }
    }

    private static boolean accepts(Method method, List<?> arguments) {
        MethodType boxed =
                MethodType.methodType(void.class, method.getParameterTypes()).wrap();
        return boxed.parameterCount() == arguments.size()
                && IntStream.range(0, arguments.size())
                        .allMatch(i -> boxed.parameterType(i).isInstance(arguments.get(i)));
    }

    private static String nonBlocking(String name) {
        return "i" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }

    private static void finish(Object result) {
        start(result);
        if (result instanceof Request request) {
            request.waitFor();
        }
    }

    private static void start(Object result) {
        if (result instanceof Prequest persistent) {
            persistent.start();
        }
    }

    private static List<Object> args(Object... arguments) {
        return List.of(arguments);
    }

    private static long[] wide(int[] values) {
        return IntStream.of(values).asLongStream().toArray();
    }

    private static Span[] blocks(Span row, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> row.slice(PLACES[i], COUNTS[i]))
                .toArray(Span[]::new);
    }

    @MpiTest(ranks = RANKS)
    void collectives(Intracomm world) throws ReflectiveOperationException {
        Trial t = new Trial();
        Datatype type = MPI.INT;
        Datatype[] types = {type, type, type};
        int[] bytes = IntStream.of(PLACES).map(place -> Integer.BYTES * place).toArray();
        long[] counts = wide(COUNTS);
        long[] places = wide(PLACES);
        Op op = MPI.SUM;
        Object in = t.oldIn;
        Object out = t.oldOut;
        boolean isRoot = t.rank == 1;

        t.collective(world, "bcast", args(t.out(4), 1), args(out, 4, type, 1));
        t.collective(world, "reduce", args(t.in(4), t.out(isRoot ? 4 : 0), op, 1), args(in, out, 4, type, op, 1));
        t.collective(world, "reduce", args(t.out(4), op, 1), args(out, 4, type, op, 1));
        for (String name : List.of("allReduce", "scan", "exScan")) {
            t.collective(world, name, args(t.in(4), t.out(4), op), args(in, out, 4, type, op));
            t.collective(world, name, args(t.out(4), op), args(out, 4, type, op));
        }
        int[] shares = {1, 0, 3};
        t.collective(
                world,
                "reduceScatter",
                args(t.in(4), t.out(shares[t.rank]), wide(shares), op),
                args(in, out, shares, type, op));
        t.collective(world, "reduceScatter", args(t.out(4), wide(shares), op), args(out, shares, type, op));
        t.collective(world, "reduceScatterBlock", args(t.in(6), t.out(2), op), args(in, out, 2, type, op));
        t.collective(world, "reduceScatterBlock", args(t.out(6), op), args(out, 2, type, op));

        t.collective(world, "gather", args(t.in(2), t.out(isRoot ? 6 : 1), 1), args(in, 2, type, out, 2, type, 1));
        t.collective(world, "scatter", args(t.in(isRoot ? 6 : 1), t.out(2), 1), args(in, 2, type, out, 2, type, 1));
        t.collective(
                world,
                "gatherv",
                args(t.in(2), t.out(7), counts, places, 1),
                args(in, 2, type, out, COUNTS, PLACES, type, 1));
        t.collective(
                world,
                "scatterv",
                args(t.in(7), counts, places, t.out(2), 1),
                args(in, COUNTS, PLACES, type, out, 2, type, 1));
        for (String name : List.of("gather", "scatter")) {
            t.collective(world, name, args(t.out(isRoot ? 6 : 2), 1), args(out, 2, type, 1));
            t.collective(
                    world,
                    name + "v",
                    isRoot ? args(t.out(7), counts, places, 1) : args(t.out(2), 1),
                    isRoot ? args(out, COUNTS, PLACES, type, 1) : args(out, 2, type, 1));
        }
        for (String name : List.of("allGather", "allToAll")) {
            t.collective(world, name, args(t.out(6)), args(out, 2, type));
            t.collective(world, name + "v", args(t.out(7), counts, places), args(out, COUNTS, PLACES, type));
        }
        t.collective(world, "allToAllw", args((Object) blocks(t.out(7), RANKS)), args(out, COUNTS, bytes, types));

        Comm ring = world.createCart(new int[] {RANKS}, new boolean[] {true}, false);
        for (Comm comm : List.of(world, ring)) {
            String all = comm.equals(ring) ? "neighborAll" : "all";
            int peers = comm.equals(ring) ? 2 : RANKS;
            List<Object> equal = args(in, 2, type, out, 2, type);
            t.collective(comm, all + "Gather", args(t.in(2), t.out(2 * peers)), equal);
            t.collective(comm, all + "ToAll", args(t.in(2 * peers), t.out(2 * peers)), equal);
            t.collective(
                    comm,
                    all + "Gatherv",
                    args(t.in(2), t.out(7), counts, places),
                    args(in, 2, type, out, COUNTS, PLACES, type));
            t.collective(
                    comm,
                    all + "ToAllv",
                    args(t.in(7), counts, places, t.out(7), counts, places),
                    args(in, COUNTS, PLACES, type, out, COUNTS, PLACES, type));
            t.collective(
                    comm,
                    all + "ToAllw",
                    args(blocks(t.in(7), peers), blocks(t.out(7), peers)),
                    args(in, COUNTS, bytes, types, out, COUNTS, bytes, types));
        }

        // Only the root calls the one in-place v form, and only the others call the other.
        for (String name : List.of("gatherv", "scatterv")) {
            int root = 2;
            t.collective(
                    world,
                    name,
                    t.rank == root ? args(t.out(7), counts, places, root) : args(t.out(2), root),
                    t.rank == root ? args(out, COUNTS, PLACES, type, root) : args(out, 2, type, root));
        }
        if (isRoot) {
            t.expectCalledAll(CollectiveOperations.class, ScanOperations.class);
        }
    }

    @MpiTest(ranks = 1)
    void messages(Intracomm world) throws ReflectiveOperationException {
        Trial t = new Trial();
        MPI.attachBuffer(MPI.BUFFER_AUTOMATIC);
        t.reset();
        int[] expected = t.out.clone();
        System.arraycopy(t.in, IN_AT, expected, OUT_AT, 4);
        for (String mode : List.of("", "s", "b", "r")) {
            String send = mode.isEmpty() ? "send" : mode + "Send";
            for (String form : List.of(send, "i" + mode + "Send", send + "Init")) {
                t.reset();
                Request receive = world.iRecv(t.out(9), 0, 7);
                finish(t.call(world, form, args(t.in(4), 0, 7)));
                assertEquals(4, receive.waitStatus().getLongCount(MPI.INT));
                assertArrayEquals(expected, t.out, form);
            }
        }
        for (String form : List.of("recv", "iRecv", "recvInit", "mRecv", "imRecv")) {
            t.reset();
            world.bSend(t.in(4), 0, 7);
            Message message = new Message();
            if (form.contains("mRecv")) {
                message.mProbe(0, 7, world);
            }
            finish(
                    message.isNull()
                            ? t.call(world, form, args(t.out(4), 0, 7))
                            : t.call(message, form, args(t.out(4))));
            assertArrayEquals(expected, t.out, form);
        }
        for (String form : List.of("sendRecv", "iSendRecv")) {
            t.reset();
            finish(t.call(world, form, args(t.in(4), 0, 7, t.out(4), 0, 7)));
            assertArrayEquals(expected, t.out, form);
            t.reset();
            world.bSend(t.in(4), 0, 8);
            finish(t.call(world, form + "Replace", args(t.out(4), 0, 9, 0, 8)));
            assertArrayEquals(expected, t.out, form);
            assertArrayEquals(new int[] {-1005, -1006, -1007, -1008}, world.recvArray(int[].class, 0, 9));
        }
        t.reset();
        Prequest send = (Prequest) t.call(world, "pSendInit", args(t.in(4), 2, 0, 7, MPI.INFO_NULL));
        Prequest receive = (Prequest) t.call(world, "pRecvInit", args(t.out(4), 4, 0, 7, MPI.INFO_NULL));
        Prequest.startAll(new Prequest[] {send, receive});
        send.pReadyRange(0, 1);
        Request.waitAll(new Request[] {send, receive});
        assertArrayEquals(expected, t.out);

        t.reset();
        byte[] packed = new byte[40];
        assertEquals(18L, t.call(world, "pack", args(t.in(4), Span.of(packed, 1, 20), 2L)));
        assertEquals(18L, t.call(world, "unpack", args(Span.of(packed, 1, 20), 2L, t.out(4))));
        assertArrayEquals(expected, t.out);
        Errors.expect(MPI.ERR_TRUNCATE, () -> world.pack(t.in(4), Span.of(packed, 1, 17), 2), "has 17 bytes");
        t.reset();
        assertEquals(16, Datatype.packExternal("external32", t.in(4), Span.of(packed, 1, 16), 0));
        assertEquals(IN_AT, packed[4]);
        assertEquals(16, Datatype.unpackExternal("external32", Span.of(packed, 1, 16), 0, t.out(4)));
        assertArrayEquals(expected, t.out);
        t.expectCalledAll(
                PointToPointOperations.class,
                NonBlockingMessageOperations.class,
                PersistentMessageOperations.class,
                PackOperations.class,
                Message.class);
    }

    @MpiTest(ranks = 2)
    void windows(Intracomm world) throws ReflectiveOperationException {
        Trial t = new Trial();
        int[] exposed = new int[12];
        int target = 1 - t.rank;
        try (Win win = new Win(Span.of(exposed, 2, 8), null, world)) {
            for (String name : List.of("put", "get", "accumulate", "getAccumulate")) {
                boolean fetches = name.equals("getAccumulate");
                List<Object> spans = fetches ? args(t.in(3), t.out(3)) : args(t.out(3));
                List<Object> old =
                        fetches ? args(t.oldIn, 3, MPI.INT, t.oldOut, 3, MPI.INT) : args(t.oldOut, 3, MPI.INT);
                List<Object> op = name.endsWith("ccumulate") ? args(MPI.SUM) : args();
                int[] expected = access(t, win, exposed, name, old, args(target, 4L, 3, MPI.INT), op);
                for (String form : List.of(name, "r" + nonBlocking(name).substring(1))) {
                    assertArrayEquals(expected, access(t, win, exposed, form, spans, args(target, 4L), op), form);
                    assertArrayEquals(
                            expected, access(t, win, exposed, form, spans, args(target, 4L, 3L, MPI.INT), op), form);
                }
            }
            assertArrayEquals(
                    access(
                            t,
                            win,
                            exposed,
                            "fetchAndOp",
                            args(t.oldIn, t.oldOut, MPI.INT),
                            args(target, 4L),
                            args(MPI.SUM)),
                    access(t, win, exposed, "fetchAndOp", args(t.in(1), t.out(1)), args(target, 4L), args(MPI.SUM)));
            Span held = Span.of(new int[] {0, 10 * target + 6}, 1, 1);
            access(t, win, exposed, "compareAndSwap", args(t.in(1), held, t.out(1)), args(target, 4L), args());
            assertEquals(10 * target + 6, t.out[OUT_AT]);
            assertEquals(100 * target + IN_AT, exposed[6]);
            Errors.expect(
                    MPI.ERR_COUNT,
                    () -> {
                        win.setErrhandler(MPI.ERRORS_RETURN);
                        win.compareAndSwap(t.in(2), held, t.out(1), target, 0);
                    },
                    "has 2");
        }
        t.expectCalledAll(WinTransferOperations.class, WinAtomicOperations.class);

        var direct = MPI.newIntBuffer(4);
        Span attached = Span.of(direct).slice(2, 2);
        try (Win win = new Win(null, world)) {
            win.attach(attached);
            long[] addresses = world.allGather(MPI.getAddress(attached));
            win.fence(0);
            win.put(Span.of(new int[] {7 + t.rank}), target, addresses[target]);
            win.fence(0);
            win.detach(attached);
        }
        assertEquals(7 + target, direct.get(2));
    }

    /** {@return the window's array, and then this rank's own, after one access} */
    private static int[] access(Trial t, Win win, int[] exposed, String name, List<?>... parts)
            throws ReflectiveOperationException {
        t.reset();
        Arrays.setAll(exposed, i -> 10 * t.rank + i);
        MPI.COMM_WORLD.barrier();
        win.lockAll(0);
        finish(t.call(win, name, Stream.of(parts).flatMap(List::stream).toList()));
        win.unlockAll();
        MPI.COMM_WORLD.barrier();
        return IntStream.concat(IntStream.of(exposed), IntStream.of(t.out)).toArray();
    }

    @MpiTest(ranks = 1)
    void files(Intracomm world, @TempDir Path folder) throws ReflectiveOperationException {
        Trial t = new Trial();
        try (File file = new File(world, folder.resolve("data").toString(), MPI.MODE_CREATE | MPI.MODE_RDWR)) {
            for (String kind : List.of("At", "AtAll", "", "All", "Shared", "Ordered")) {
                List<String> forms = new ArrayList<>(List.of("%s" + kind));
                if (!kind.equals("Ordered")) {
                    forms.add("i%s" + kind);
                }
                if (kind.endsWith("All") || kind.equals("Ordered")) {
                    forms.add("%s" + kind + "Begin");
                }
                for (String form : forms) {
                    t.reset();
                    file.setSize(0);
                    move(t, file, form, "write", t.in(4));
                    assertEquals(kind.startsWith("At") ? 24 : 16, file.getSize(), form);
                    move(t, file, form, "read", t.out(4));
                    assertArrayEquals(new int[] {-1004, 3, 4, 5, 6, -1009}, Arrays.copyOfRange(t.out, 4, 10), form);
                }
            }
            assertFalse(file.isNull());
        }
        t.expectCalledAll(File.class);
        assertTrue(t.called.size() > 24);
    }

    private static void move(Trial t, File file, String form, String verb, Span span)
            throws ReflectiveOperationException {
        file.seek(0, MPI.SEEK_SET);
        file.seekShared(0, MPI.SEEK_SET);
        String name = form.startsWith("i") ? nonBlocking(form.substring(1).formatted(verb)) : form.formatted(verb);
        finish(t.call(file, name, name.contains("At") ? args(8L, span) : args(span)));
        if (name.endsWith("Begin")) {
            t.call(file, name.replace("Begin", "End"), args(span));
        }
    }
}
