package mpi;

import dev.verba.datatype.Type;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.p2p.Closes.Evidence;
import dev.verba.engine.p2p.EarlySends;
import dev.verba.engine.serial.Serializer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the mpiJava API needs of this package beyond its public methods. Programs never see it. */
public final class Internals {
    private Internals() {}

    /** Refuses a class path that has both APIs. */
    public static void requireOneApi() {
        OneApi.require();
    }

    /** Gives this rank's messages the rules of mpiJava, and leaves it to the caller to finalize as the process exits. */
    public static void followMpiJava(Serializer serializer) {
        LocalRank rank = LocalRank.current();
        rank.mpiJava = new EarlySends(rank.progress, rank.engine.progressThread(), rank.engine.params());
        rank.serializer = serializer;
        rank.engine.services().collectives().allowShortBlocks();
        RankSlot.current().finalizesAtExit = true;
    }

    /** Waits as Finalize does, but stays in the job. It returns early if that lets an exception pass. */
    public static void meet() {
        var _ = LocalRank.current().meet(Evidence.LIKELY);
    }

    /** Makes the job fit for another {@link #meet}. The step must wait for all ranks. */
    public static void resume(Runnable barrier) {
        LocalRank rank = LocalRank.current();
        var _ = rank.meet(Evidence.UNATTAINABLE);
        rank.runLocked(rank.engine::stay);
        barrier.run();
        rank.runLocked(rank.messenger.departures()::resume);
    }

    /** Meets the other ranks, unless {@link #meet} has, and finalizes. */
    public static void leave() {
        LocalRank rank = LocalRank.current();
        var _ = rank.meet(Evidence.UNATTAINABLE);
        rank.runLocked(Objects.requireNonNull(rank.mpiJava)::close);
        RankSlot.current().finalizeAtExit();
    }

    /** Tells the tools that the process ends without having left its job. */
    public static void abandon() {
        RankSlot.current().tellToolsOfAbort();
    }

    /** {@return what the error handler makes of a mistake} */
    public static RuntimeException raise(Mistake mistake) {
        return LocalRank.raiseAtAnyTime(mistake);
    }

    /** {@return a committed datatype whose bytes are signed, and whose messages carry the note} It needs no Init. */
    public static Datatype datatype(Type type, int note) {
        Datatype handle = Datatype.committed(type, false).ofJavaValues();
        handle.note = note;
        return handle;
    }

    /** {@return a span of an array whose bounds the caller has checked} */
    public static Span span(@Nullable Object array, long offsetBytes, long count, Datatype type) {
        return new Span(array, offsetBytes, count, type);
    }

    /** {@return an active request that is ready, of which tools know nothing} */
    public static Request finishedRequest(Comm comm) {
        return comm.state().requestOf(null);
    }

    public static String hostName() {
        return Environment.hostName();
    }

    public static int noteOf(Status status) {
        return status.note;
    }

    public static boolean isCancelled(Status status) {
        return status.cancelled;
    }

    public static long bytesOf(Status status) {
        return status.bytes();
    }

    /** Broadcasts to ranks that may have more room. */
    public static void broadcast(Span buf, int root, Comm comm) {
        LooseBroadcast.bcast(buf, root, comm);
    }
}
