package mpi.tool;

import java.util.List;
import mpi.Request;
import org.jspecify.annotations.Nullable;

/**
 * One MPI call of the program, as one tool sees it. It may be kept and read later, from any thread, but holds on to its
 * arguments.
 */
public interface Call {
    /**
     * One call of a method that the library builds from MPI operations.
     *
     * @param method what the program called, such as {@code bcastObject}
     * @param serial the same for all operations of that call, and greater for the thread's next such call
     */
    record Enclosing(String method, long serial) {}

    /** {@return the operation's name in the standard, such as {@code MPI_Send}} Several methods may share one. */
    String operation();

    /** {@return the program's call of which this operation is a part, or null if the program made it itself} */
    @Nullable
    Enclosing enclosing();

    /** {@return the object on which the method was called, or null if it is static or a constructor} */
    @Nullable
    Object target();

    /** {@return the arguments, with primitives boxed, in a list that cannot be changed} */
    List<@Nullable Object> arguments();

    /** {@return the names of the arguments, as in the method's Javadoc} */
    List<String> argumentNames();

    /**
     * {@return one argument}
     *
     * @param name one of {@link #argumentNames}
     * @throws IllegalArgumentException if the method has none of that name
     */
    @Nullable
    Object argument(String name);

    /**
     * {@return what the call communicates, in one form for all operations} It is null for local calls, for those on
     * requests, for a window's locks, flushes and epochs between groups, for a communicator made by some ranks only, and
     * if the handle is not valid.
     */
    @Nullable
    Communication communication();

    /** {@return the requests that the call starts, waits for, tests, cancels or frees, in their order} */
    List<Request> requests();

    /**
     * {@return the call that made a request, as this tool saw it} It is null if this tool did not, or once the request
     * is null. A persistent request's origin is its {@code Init} call.
     *
     * @param request usually one of {@link #requests}
     */
    @Nullable
    Call originOf(Request request);

    /**
     * {@return the place in the program that made the call} Finding it takes some microseconds, and is possible only
     * while the call is under way, from any thread. Later it is the place found earlier, or null if no one asked.
     */
    @Nullable
    StackTraceElement callSite();

    /**
     * {@return whether one of the program's callbacks made the call, such as an error handler or a reduction} The library
     * may then be in the middle of other work, so the tool must not communicate.
     */
    boolean isFromCallback();

    /**
     * Passes the call to the next tool or, after the last, to the library, and throws what they throw. A tool that does
     * not call this replaces the call. Only {@link Tool#intercept} may call it, on its own thread.
     *
     * @return the result, with a primitive boxed, or null if the method is void
     */
    @Nullable
    Object proceed();

    /**
     * {@return what {@link #proceed()} does} The escort follows the operation that the call starts.
     *
     * @param escort of which a call can have one
     * @throws IllegalStateException if an earlier tool has given one
     */
    @Nullable
    Object proceed(Escort escort);

    /**
     * {@return a call like this with one argument changed, on which to {@link #proceed}}
     *
     * @param index the argument's position, from 0
     * @param value its new value
     * @throws IllegalArgumentException if the method does not take that
     */
    Call with(int index, @Nullable Object value);

    /**
     * {@return a call like this with one argument changed, on which to {@link #proceed}}
     *
     * @param name one of {@link #argumentNames}
     * @param value its new value
     * @throws IllegalArgumentException if the method does not take that
     */
    Call with(String name, @Nullable Object value);

    /**
     * Keeps a value of this tool's with the call, usually to find it again in {@link Completion#origin}.
     *
     * @param value replaces any earlier one
     */
    void attach(@Nullable Object value);

    /** {@return what this tool has attached, or null} */
    @Nullable
    Object attachment();
}
