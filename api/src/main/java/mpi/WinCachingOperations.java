package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.onesided.Flavor;
import dev.verba.engine.onesided.Window;
import org.jspecify.annotations.Nullable;

/** What a window keeps for the program on this rank: attributes, a name, hints and an error handler. */
public sealed interface WinCachingOperations permits Win {
    /** Keeps a copy of a serialisable value under a key from {@link Win#createKeyval}. */
    @MpiCall("MPI_Win_set_attr")
    default void setAttr(int keyval, @Nullable Object value) throws MPIException {
        WinState win = running();
        win.performOutside(() -> win.attributes.set(win.comm.rank, (Win) this, keyval, value));
    }

    /**
     * {@return a fresh copy of the value, or null if it is not set} {@link MPI#WIN_BASE} gives a {@code Long}, and the
     * other predefined keys an {@code Integer}; {@link MPI#WIN_SIZE} gives a {@code Long} from 2 GiB on.
     */
    @MpiCall("MPI_Win_get_attr")
    default @Nullable Object getAttr(int keyval) throws MPIException {
        WinState win = running();
        Window window = win.window;
        int rank = win.comm.communicator.rank();
        try {
            return switch (keyval) {
                case MPI.WIN_BASE -> window.address();
                case MPI.WIN_SIZE -> narrowest(window.sizeBytes(rank));
                case MPI.WIN_DISP_UNIT -> window.unitBytes(rank);
                case MPI.WIN_CREATE_FLAVOR -> codeOf(window.flavor());
                case MPI.WIN_MODEL -> MPI.WIN_UNIFIED;
                default -> win.attributes.get(win.comm.rank, keyval);
            };
        } catch (RuntimeException e) {
            throw win.comm.raise(e);
        }
    }

    private static Number narrowest(long value) {
        if (value > Integer.MAX_VALUE) {
            return value;
        }
        return (int) value;
    }

    private static int codeOf(Flavor flavor) {
        return switch (flavor) {
            case CREATED -> MPI.WIN_FLAVOR_CREATE;
            case ALLOCATED -> MPI.WIN_FLAVOR_ALLOCATE;
            case DYNAMIC -> MPI.WIN_FLAVOR_DYNAMIC;
            case SHARED -> MPI.WIN_FLAVOR_SHARED;
        };
    }

    /** Removes an attribute, which must be set. */
    @MpiCall("MPI_Win_delete_attr")
    default void deleteAttr(int keyval) throws MPIException {
        WinState win = running();
        win.performOutside(() -> win.attributes.delete(win.comm.rank, (Win) this, keyval));
    }

    /** Names the window, for the program's own messages and for tools. */
    @MpiCall("MPI_Win_set_name")
    default void setName(String name) throws MPIException {
        WinState win = running();
        win.performOutside(() -> win.name = Mistake.requireGiven(name, MPI.ERR_ARG, "name"));
    }

    /** {@return the name, which on a new window is empty} A freed one's is {@code MPI_WIN_NULL}. */
    @MpiCall("MPI_Win_get_name")
    default String getName() throws MPIException {
        return ((Win) this).isNull() ? "MPI_WIN_NULL" : running().name;
    }

    /** Changes the hints that are given and understood, and leaves the rest. */
    @MpiCall("MPI_Win_set_info")
    default void setInfo(Info info) throws MPIException {
        WinState win = running();
        synchronized (win) {
            win.hints = win.hints.with(info).keeping(Hint.ALIGNMENT, win.hints);
        }
    }

    /** {@return a new Info with the hints in effect: defaults included, and ignored keys left out} */
    @MpiCall("MPI_Win_get_info")
    default Info getInfo() throws MPIException {
        WinState win = running();
        return win.hints.toInfo(win.comm);
    }

    /** Says what errors in this window's calls lead to. At first they end the job, whatever its communicator does. */
    @MpiCall("MPI_Win_set_errhandler")
    default void setErrhandler(Errhandler errhandler) throws MPIException {
        WinState win = running();
        win.performOutside(() -> {
            win.errhandler = Errhandler.suiting(this, errhandler);
            win.comm.errhandler = errhandler.onBehalfOf(this);
        });
    }

    /** {@return this window's error handler} */
    @MpiCall("MPI_Win_get_errhandler")
    default Errhandler getErrhandler() throws MPIException {
        return running().errhandler;
    }

    /** Hands a code to the error handler. It returns if the handler does, and so under {@link MPI#ERRORS_RETURN}. */
    @MpiCall("MPI_Win_call_errhandler")
    default void callErrhandler(int errorCode) throws MPIException {
        WinState win = running();
        win.errhandler.call(win.comm.rank, this, errorCode);
    }

    private WinState running() {
        return ((Win) this).runningState();
    }
}
