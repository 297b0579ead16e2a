package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verba.engine.error.Mistake;
import dev.verba.engine.serial.ObjectCodec;
import dev.verba.engine.serial.ObjectException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One operation on objects, made of operations on bytes. A collective exchanges the lengths first. Nothing is raised until
 * all of its steps are done, so that the ranks stay in step.
 */
final class ObjectCall {
    private static final byte[] NOTHING = {};

    private final Comm comm;
    private final CommState state;
    private final ObjectCodec codec;
    /** Why this rank sends an excuse in place of an object. */
    private @Nullable RuntimeException failure;

    ObjectCall(Comm comm) {
        this.comm = comm;
        state = comm.runningState();
        codec = new ObjectCodec(state.rank.engine.params());
    }

    void send(@Nullable Object value, int dest, int tag) {
        comm.send(Span.of(encode(value)), dest, tag);
        raiseOwnFailure();
    }

    Request startSend(@Nullable Object value, int dest, int tag) {
        Request request = comm.iSend(Span.of(encode(value)), dest, tag);
        if (failure != null) {
            request.free();
        }
        raiseOwnFailure();
        return request;
    }

    <T> Received<@Nullable T> receive(Class<T> type, int source, int tag, Class<?>[] others) {
        try (Message message = new Message()) {
            requireClasses(type, others);
            Status status = message.mProbe(source, tag, comm);
            codec.checkSize(status.bytes(), status.getSource());
            byte[] bytes = new byte[(int) status.bytes()];
            message.mRecv(Span.of(bytes));
            T value = source == MPI.PROC_NULL ? null : decode(bytes, status.getSource(), type, others);
            return new Received<@Nullable T>(value, status);
        } catch (RuntimeException | Error e) {
            throw state.raise(e);
        }
    }

    /** Runs a collective. An error of the JVM's between its steps would leave the ranks out of step, so it ends the job. */
    <T extends @Nullable Object> T inStep(Function<ObjectCall, T> collective) {
        try {
            return collective.apply(this);
        } catch (VirtualMachineError e) {
            throw state.raise(e);
        }
    }

    <T> @Nullable T broadcast(@Nullable T value, Class<T> type, int root, Class<?>[] others) {
        boolean isRoot = Spans.isRoot(state, root);
        byte[] own = isRoot ? encode(value) : NOTHING;
        int length = comm.bcast(own.length, root);
        byte[] bytes = isRoot ? own : new byte[length];
        comm.bcast(Span.of(bytes), root);
        raiseOwnFailure();
        return isRoot || !hasBlock(root) ? value : decode(bytes, root, type, others);
    }

    <T> @Nullable List<@Nullable T> gather(@Nullable T value, Class<T> type, int root, Class<?>[] others) {
        byte[] own = hasBlock(root) ? encode(value) : NOTHING;
        int[] lengths = comm.gather(own.length, root);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment all = arena.allocate(lengths == null ? 0 : sum(lengths));
            comm.gatherv(Span.of(own), Span.of(all), lengths, root);
            raiseOwnFailure();
            return lengths == null ? null : decodeEach(all, lengths, type, others);
        }
    }

    <T> List<@Nullable T> allGather(@Nullable T value, Class<T> type, Class<?>[] others) {
        byte[] own = encode(value);
        int[] lengths = comm.allGather(own.length);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment all = arena.allocate(sum(lengths));
            comm.allGatherv(Span.of(own), Span.of(all), lengths);
            raiseOwnFailure();
            return decodeEach(all, lengths, type, others);
        }
    }

    <T> @Nullable T scatter(@Nullable List<?> values, Class<T> type, int root, Class<?>[] others) {
        List<byte[]> messages = Spans.isRoot(state, root) ? encodeEach(values) : List.of();
        int[] lengths = messages.stream().mapToInt(message -> message.length).toArray();
        byte[] own = new byte[comm.scatter(lengths, root)];
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment all = arena.allocate(sum(lengths));
            long offset = 0;
            for (byte[] message : messages) {
                MemorySegment.copy(message, 0, all, JAVA_BYTE, offset, message.length);
                offset += message.length;
            }
            comm.scatterv(Span.of(all), lengths, Span.of(own), root);
        }
        raiseOwnFailure();
        return hasBlock(root) ? decode(own, root, type, others) : null;
    }

    /** The root's group of an intercommunicator has no blocks. */
    private static boolean hasBlock(int root) {
        return root != MPI.ROOT && root != MPI.PROC_NULL;
    }

    private static long sum(int[] lengths) {
        return Arrays.stream(lengths).asLongStream().sum();
    }

    private byte[] encode(@Nullable Object value) {
        try {
            return codec.encode(value);
        } catch (ObjectException e) {
            return excuse(e);
        }
    }

    private byte[] excuse(RuntimeException cause) {
        failure = cause;
        return ObjectCodec.excuse(String.valueOf(cause.getMessage()));
    }

    /** {@return a message for each rank: all objects, or all excuses} */
    private List<byte[]> encodeEach(@Nullable List<?> values) {
        try {
            if (values == null || values.size() != state.peerCount) {
                throw new Mistake(
                        MPI.ERR_COUNT,
                        "The root's list " + (values == null ? "is null" : "has " + values.size() + " values")
                                + ", but there are " + state.peerCount + " ranks. Give one for each.");
            }
            return values.stream().map(codec::encode).toList();
        } catch (Mistake e) {
            return Collections.nCopies(state.peerCount, excuse(e));
        }
    }

    private void raiseOwnFailure() {
        if (failure != null) {
            throw state.raise(failure);
        }
    }

    private <T> List<@Nullable T> decodeEach(MemorySegment all, int[] lengths, Class<T> type, Class<?>[] others) {
        List<@Nullable T> values = new ArrayList<>(lengths.length);
        long offset = 0;
        for (int sender = 0; sender < lengths.length; sender++) {
            values.add(decode(all.asSlice(offset, lengths[sender]).toArray(JAVA_BYTE), sender, type, others));
            offset += lengths[sender];
        }
        return values;
    }

    private <T> @Nullable T decode(byte[] message, int sender, Class<T> type, Class<?>[] others) {
        try {
            requireClasses(type, others);
            return codec.decode(message, sender, type, List.of(others));
        } catch (RuntimeException e) {
            throw state.raise(e);
        }
    }

    private static void requireClasses(@Nullable Class<?> type, Class<?> @Nullable [] others) {
        if (type == null || others == null || Arrays.stream(others).anyMatch(Objects::isNull)) {
            throw new Mistake(MPI.ERR_TYPE, "An expected class is null. Name one, such as String.class.");
        }
    }
}
