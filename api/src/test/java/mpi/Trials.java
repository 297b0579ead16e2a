package mpi;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Ints.Kind;

/** Runs each collective in one of its three forms, in place and not, on either kind of communicator, and checks it. */
final class Trials {
    enum Style {
        BLOCKING,
        NON_BLOCKING,
        PERSISTENT
    }

    private static final Map<String, List<Method>> METHODS = new ConcurrentHashMap<>();

    /** Composes maps x → a·x + b, with a in an int's high half and b in its low half. Order matters. */
    private static final Op COMPOSE = new Op(
            new UserFunction() {
                @Override
                public void call(Object in, Object inOut, int count, Datatype type) {
                    for (int i = 0; i < count * type.getExtent(); i += type.getExtent()) {
                        ((int[]) inOut)[i] = compose(((int[]) in)[i], ((int[]) inOut)[i]);
                    }
                }
            },
            false);

    private static final List<Op> OPS = List.of(MPI.SUM, COMPOSE);

    private final Comm comm;
    private final Style style;
    private final boolean inter;
    private final int rank;
    private final int size;
    private final int peers;
    /** Added to the ranks of this group, and of the one it talks to, to tell their data apart. */
    private final int ours;

    private final int theirs;
    private int buffers;

    Trials(Intracomm comm, Style style) {
        this(comm, style, comm.getSize(), 0, 0);
    }

    Trials(Intercomm comm, Style style, boolean first) {
        this(comm, style, comm.getRemoteSize(), first ? 0 : 100, first ? 100 : 0);
    }

    private Trials(Comm comm, Style style, int peers, int ours, int theirs) {
        this.comm = comm;
        this.style = style;
        this.inter = ours != theirs;
        this.rank = comm.getRank();
        this.size = comm.getSize();
        this.peers = peers;
        this.ours = ours;
        this.theirs = theirs;
    }

    /** Its high half is odd, so that no composition forgets its operands. */
    static int value(int rank, int index) {
        return ((rank + 1) * 0x9E3779B1 + index * (rank + 7)) | 0x10000;
    }

    private static int compose(int left, int right) {
        return (((left >>> 16) * (right >>> 16)) << 16) | (((left >>> 16) * right + left) & 0xFFFF);
    }

    void all(int count) {
        call("barrier");
        broadcast(count);
        gatherAndScatter(count);
        gathervAndScatterv(count);
        allGather(count);
        allGatherv(count);
        allToAll(count);
        allToAllvAndW(count);
        reduce(count);
        allReduce(count);
        reduceScatter(count);
        if (!inter) {
            scans(count);
        }
    }

    /** A root as this rank names it. Its values are those of {@code owner}. */
    private record Root(int argument, int owner, boolean isHere, boolean hasBlock) {}

    private List<Root> roots() {
        if (!inter) {
            return IntStream.of(size - 1, size / 3)
                    .distinct()
                    .mapToObj(r -> new Root(r, r, r == rank, true))
                    .toList();
        }
        boolean last = rank == size - 1;
        Root here = new Root(last ? MPI.ROOT : MPI.PROC_NULL, ours + rank, last, false);
        Root there = new Root(peers - 1, theirs + peers - 1, false, true);
        return ours == 0 ? List.of(here, there) : List.of(there, here);
    }

    void broadcast(int count) {
        for (Root root : roots()) {
            Ints data = root.isHere ? own(count) : blank(count);
            call("bcast", data.buffer, count, data.type, root.argument);
            data.expect("bcast", i -> root.isHere || root.hasBlock ? value(root.owner, i) : Ints.POISON);
        }
    }

    void gatherAndScatter(int count) {
        for (Root root : roots()) {
            Ints block = own(count);
            Ints row = blank(count * peers);
            Object rowBuffer = root.isHere ? row.buffer : null;
            Datatype rowType = root.isHere ? row.type : null;
            int rowCount = root.isHere ? count : -1;
            call("gather", block.buffer, count, block.type, rowBuffer, rowCount, rowType, root.argument);
            IntUnaryOperator all = i -> value(theirs + i / count, i % count);
            row.expect("gather", root.isHere ? all : _ -> Ints.POISON);
            Ints back = blank(count);
            call("scatter", rowBuffer, rowCount, rowType, back.buffer, count, back.type, root.argument);
            back.expect("scatter", root.hasBlock ? this::mine : _ -> Ints.POISON);

            Ints both = root.isHere ? ints(row.count, i -> !inter && i / count == rank ? all.applyAsInt(i) : 0) : block;
            call("gather", both.buffer, count, both.type, root.argument);
            both.expect("gather in place", root.isHere ? all : this::mine);
            both = root.isHere ? both : blank(count);
            call("scatter", both.buffer, count, both.type, root.argument);
            both.expect("scatter in place", root.isHere ? all : root.hasBlock ? this::mine : _ -> Ints.POISON);
        }
    }

    private void gathervAndScatterv(int scale) {
        Ragged shape = new Ragged(peers, peer -> (peer + 1) % 4 * scale);
        int count = (rank + 1) % 4 * scale;
        IntUnaryOperator all = shape.filled((peer, i) -> value(theirs + peer, i));
        for (Root root : roots()) {
            Ints block = own(count);
            Ints row = blank(shape.length);
            int[] counts = root.isHere ? shape.counts : null;
            int[] places = root.isHere ? shape.places : null;
            call("gatherv", block.buffer, count, block.type, row.buffer, counts, places, row.type, root.argument);
            row.expect("gatherv", root.isHere ? all : _ -> Ints.POISON);
            Ints back = blank(count);
            call("scatterv", row.buffer, counts, places, row.type, back.buffer, count, back.type, root.argument);
            back.expect("scatterv", root.hasBlock ? this::mine : _ -> Ints.POISON);

            if (root.isHere) {
                row = ints(shape.length, shape.filled((peer, i) -> !inter && peer == rank ? mine(i) : 0));
                call("gatherv", row.buffer, counts, places, row.type, root.argument);
                call("scatterv", row.buffer, counts, places, row.type, root.argument);
                row.expect("gatherv in place", all);
            } else {
                back = blank(count);
                call("gatherv", block.buffer, count, block.type, root.argument);
                call("scatterv", back.buffer, count, back.type, root.argument);
                back.expect("scatterv in place", root.hasBlock ? this::mine : _ -> Ints.POISON);
            }
        }
    }

    /** Between two groups, one sends longer blocks than the other. */
    void allGather(int count) {
        int incoming = count + theirs / 100;
        IntUnaryOperator all = i -> value(theirs + i / incoming, i % incoming);
        Ints in = own(count + ours / 100);
        Ints out = blank(incoming * peers);
        call("allGather", in.buffer, in.count, in.type, out.buffer, incoming, out.type);
        out.expect("allGather", all);
        if (!inter) {
            Ints both = ints(out.count, i -> i / count == rank ? all.applyAsInt(i) : 0);
            call("allGather", both.buffer, count, both.type);
            both.expect("allGather in place", all);
        }
    }

    void allGatherv(int scale) {
        Ragged shape = new Ragged(peers, peer -> (peer + 1) % 4 * scale);
        IntUnaryOperator all = shape.filled((peer, i) -> value(theirs + peer, i));
        Ints in = own((rank + 1) % 4 * scale);
        Ints out = blank(shape.length);
        call("allGatherv", in.buffer, in.count, in.type, out.buffer, shape.counts, shape.places, out.type);
        out.expect("allGatherv", all);
        if (!inter) {
            Ints both = ints(shape.length, shape.filled((peer, i) -> peer == rank ? mine(i) : 0));
            call("allGatherv", both.buffer, shape.counts, shape.places, both.type);
            both.expect("allGatherv in place", all);
        }
    }

    void allToAll(int count) {
        int outgoing = count + ours / 100;
        int incoming = count + theirs / 100;
        IntUnaryOperator transposed = i -> value(theirs + i / incoming, rank * incoming + i % incoming);
        Ints in = own(outgoing * peers);
        Ints out = blank(incoming * peers);
        call("allToAll", in.buffer, outgoing, in.type, out.buffer, incoming, out.type);
        out.expect("allToAll", transposed);
        if (!inter) {
            call("allToAll", in.buffer, count, in.type);
            in.expect("allToAll in place", transposed);
        }
    }

    private void allToAllvAndW(int scale) {
        Ragged shape = new Ragged(peers, peer -> (peer + rank + 1) % 4 * scale);
        IntUnaryOperator sent = shape.filled((peer, i) -> mine(1000 * peer + i));
        IntUnaryOperator got = shape.filled((peer, i) -> value(theirs + peer, 1000 * rank + i));
        Ints in = ints(shape.length, sent);
        Ints out = blank(shape.length);
        int[] counts = shape.counts;
        call("allToAllv", in.buffer, counts, shape.places, in.type, out.buffer, counts, shape.places, out.type);
        out.expect("allToAllv", got);
        Ints back = blank(shape.length);
        call(
                "allToAllw",
                out.buffer,
                counts,
                shape.bytes(out),
                shape.types(out),
                back.buffer,
                counts,
                shape.bytes(back),
                shape.types(back));
        back.expect("allToAllw", sent);
        if (!inter) {
            call("allToAllv", in.buffer, counts, shape.places, in.type);
            in.expect("allToAllv in place", got);
            call("allToAllw", in.buffer, counts, shape.bytes(in), shape.types(in));
            in.expect("allToAllw in place", sent);
        }
    }

    void reduce(int count) {
        for (Root root : roots()) {
            for (Op op : OPS) {
                Kind kind = nextKind();
                Ints in = new Ints(kind, count, this::mine);
                Ints out = Ints.blank(kind, count);
                call("reduce", in.buffer, root.isHere ? out.buffer : null, count, in.type, op, root.argument);
                in.expect("the input of reduce", this::mine);
                out.expect("reduce", root.isHere ? over(peers, op) : _ -> Ints.POISON);
                call("reduce", in.buffer, count, in.type, op, root.argument);
                in.expect("reduce in place", root.isHere ? over(peers, op) : this::mine);
            }
        }
    }

    void allReduce(int count) {
        for (Op op : OPS) {
            elementwise("allReduce", count, op, over(peers, op), over(peers, op));
        }
    }

    void scans(int count) {
        for (Op op : OPS) {
            elementwise("scan", count, op, over(rank + 1, op), over(rank + 1, op));
            elementwise(
                    "exScan",
                    count,
                    op,
                    rank == 0 ? _ -> Ints.POISON : over(rank, op),
                    rank == 0 ? this::mine : over(rank, op));
        }
    }

    private void elementwise(String name, int count, Op op, IntUnaryOperator result, IntUnaryOperator resultInPlace) {
        Kind kind = nextKind();
        Ints in = new Ints(kind, count, this::mine);
        Ints out = Ints.blank(kind, count);
        call(name, in.buffer, out.buffer, count, in.type, op);
        in.expect("the input of " + name, this::mine);
        out.expect(name, result);
        if (inter || rank % 3 == 1) {
            call(name, in.buffer, in.buffer, count, in.type, op);
        } else {
            call(name, in.buffer, count, in.type, op);
        }
        in.expect(name + " in place", resultInPlace);
    }

    void reduceScatter(int scale) {
        // Two groups must have vectors of one length.
        int count = inter ? scale * peers : scale;
        int[] counts =
                Ints.array(size, member -> member == size - 1 && member % 2 == 0 ? count : member % 2 * 2 * count);
        for (Op op : OPS) {
            scatterResult("reduceScatterBlock", count, Ints.array(size, _ -> count), op);
            scatterResult("reduceScatter", counts, counts, op);
        }
    }

    private void scatterResult(String name, Object argument, int[] counts, Op op) {
        int before = Arrays.stream(counts, 0, rank).sum();
        IntUnaryOperator share = over(peers, op).compose(i -> before + i);
        Kind kind = nextKind();
        Ints in = new Ints(kind, Arrays.stream(counts).sum(), this::mine);
        Ints out = Ints.blank(kind, counts[rank]);
        call(name, in.buffer, out.buffer, argument, in.type, op);
        in.expect("the input of " + name, this::mine);
        out.expect(name, share);
        if (!inter) {
            call(name, in.buffer, argument, in.type, op);
            comm.sendRecv(in.buffer, out.count, in.type, rank, 0, out.buffer, out.count, out.type, rank, 0);
            out.expect(name + " in place", share);
        }
    }

    private IntUnaryOperator over(int ranks, Op op) {
        return i -> {
            int result = value(theirs, i);
            for (int other = 1; other < ranks; other++) {
                result = op == COMPOSE ? compose(result, value(theirs + other, i)) : result + value(theirs + other, i);
            }
            return result;
        };
    }

    private int mine(int index) {
        return value(ours + rank, index);
    }

    private Kind nextKind() {
        return Kind.number(rank + buffers++);
    }

    Ints ints(int count, IntUnaryOperator valueAt) {
        return new Ints(nextKind(), count, valueAt);
    }

    Ints own(int count) {
        return ints(count, this::mine);
    }

    Ints blank(int count) {
        return Ints.blank(nextKind(), count);
    }

    /** Makes the call in this style, and spoils its arrays of arguments as soon as it has returned. */
    void call(String name, Object... arguments) {
        String styled = switch (style) {
            case BLOCKING -> name;
            case NON_BLOCKING -> "i" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
            case PERSISTENT -> name + "Init";
        };
        Object[] given = Arrays.copyOf(arguments, arguments.length + (style == Style.PERSISTENT ? 1 : 0));
        Method method = find(styled, given);
        Class<?>[] types = method.getParameterTypes();
        for (int i = 0; i < given.length; i++) {
            if (types[i] == int[].class && given[i] instanceof int[] numbers) {
                given[i] = numbers.clone();
            }
        }
        Request request;
        try {
            request = (Request) method.invoke(comm, given);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) e.getCause();
        } catch (IllegalAccessException e) {
            throw new LinkageError(styled, e);
        }
        for (int i = 0; i < given.length; i++) {
            if (types[i] == int[].class && given[i] instanceof int[] numbers) {
                Arrays.fill(numbers, -9);
            }
        }
        if (request instanceof Prequest persistent) {
            persistent.start();
        }
        if (request != null) {
            request.waitFor();
            request.free();
        }
    }

    /** Prefers the overload on NIO buffers, where the arguments allow it. */
    private static Method find(String name, Object[] arguments) {
        Method found = null;
        for (Method method : METHODS.computeIfAbsent(name, Trials::methodsNamed)) {
            Class<?>[] types = method.getParameterTypes();
            boolean fits = types.length == arguments.length;
            for (int i = 0; fits && i < types.length; i++) {
                fits = types[i] == int.class
                        ? arguments[i] instanceof Integer
                        : arguments[i] == null || types[i].isInstance(arguments[i]);
            }
            if (fits && (found == null || types[0] == Buffer.class)) {
                found = method;
            }
        }
        return found;
    }

    private static List<Method> methodsNamed(String name) {
        return Arrays.stream(Intracomm.class.getMethods())
                .filter(method -> method.getName().equals(name))
                .toList();
    }
}
