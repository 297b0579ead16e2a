package dev.verba.api.hook;

import dev.verba.datatype.Type;
import dev.verba.engine.Engine;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.p2p.Arrival;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the tools' side needs of a rank beyond the public API. No question about a handle reports an error. */
public interface HookedRank {
    /** {@return the engine, or null unless the rank is in its job} */
    @Nullable
    Engine engine();

    /** {@return a new {@code Intracomm} of all the job's ranks, which all call this} */
    Object newWorld();

    /** {@return whether the rank would leave its job properly if the process exited now} */
    boolean leavesAtExit();

    /** {@return the ranks of a communicator, window, file or probed message, or null if it is none that is valid} */
    @Nullable
    Communicator communicatorOf(@Nullable Object handle);

    /** {@return a communicator's neighbours in one direction, or null if it has no topology} */
    int @Nullable [] neighboursOf(@Nullable Object comm, boolean destinations);

    /** {@return the communicator of a probed message, or null} */
    @Nullable
    Object commOfMessage(@Nullable Object message);

    /** {@return what a probed message holds, or null} */
    @Nullable
    Arrival arrivalIn(@Nullable Object message);

    /** {@return the bytes of data in one item, or -1 if that is no valid datatype} */
    long sizeOf(@Nullable Object datatype);

    @Nullable
    RequestWatcher watcherOf(Object request);

    void watch(Object request, RequestWatcher watcher);

    /** {@return null if that is no valid datatype} */
    @Nullable
    Type typeOf(@Nullable Object datatype);

    /** {@return what a handle shares with the result of the call that made it} */
    Object identityOf(Object handle);

    boolean isUnderstood(Object info, String key);

    /** {@return the requests that have unfinished futures} It enters the engine. */
    List<?> requestsOfFutures();

    /** {@return null unless the rank is a thread} */
    @Nullable
    ThreadGroup threadGroup();
}
