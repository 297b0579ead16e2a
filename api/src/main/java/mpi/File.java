package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.file.ParallelFile;
import dev.verba.engine.file.Representation;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A file that the ranks of a communicator have opened together. Reading and writing are in the interfaces. Errors are
 * thrown unless another handler is set, and a collective call that fails on one rank fails on all.
 */
public final class File implements Freeable, FileOffsetOperations, FilePointerOperations, SharedPointerOperations {
    /** Null only for what a handler is given when there is no file. */
    private final @Nullable FileState state;

    /** Opens a file by {@code MPI_File_open}, as {@link #open} does, with no hints. */
    public File(Comm comm, String filename, int amode) throws MPIException {
        this(comm, filename, amode, MPI.INFO_NULL);
    }

    /** Opens a file by {@code MPI_File_open}, as {@link #open} does. */
    public File(Comm comm, String filename, int amode, Info info) throws MPIException {
        this(open(comm, filename, amode, info).state);
    }

    private File(@Nullable FileState state) {
        this.state = state;
        if (state != null) {
            state.useErrhandler(this, state.errhandler);
        }
    }

    /** {@return the open file} Every rank calls this, naming the same file and the same MPI.MODE_ bits. */
    @MpiCall("MPI_File_open")
    @Communicates(comm = "comm")
    public static File open(Comm comm, String filename, int amode, Info info) throws MPIException {
        LocalRank rank = comm == null || comm.isNull() ? LocalRank.current() : comm.runningState().rank;
        try {
            if (comm == null || comm.isNull()) {
                throw new Mistake(MPI.ERR_COMM, "The communicator is null. Pass one that this rank is in.");
            }
            return new File(FileState.open(comm.state(), filename, amode, info));
        } catch (RuntimeException | Error e) {
            throw raiseWithoutFile(rank, e);
        }
    }

    private static RuntimeException raiseWithoutFile(LocalRank rank, Throwable caught) {
        return rank.fileErrhandler.raise(rank, new File(null), caught);
    }

    FileState state() {
        if (state == null || state.isClosed()) {
            String text = state == null
                    ? "The file is null, since it could not be opened."
                    : "\"" + state.path + "\" has been closed. Close it once, after its last use.";
            throw raiseWithoutFile(LocalRank.current(), new Mistake(MPI.ERR_FILE, text));
        }
        return state;
    }

    /**
     * Waits for what is pending, stores what was written, and closes the file. Every rank calls this. If the others turn
     * out to wait for this rank elsewhere it returns, so that an exception can pass.
     */
    @Override
    @MpiCall("MPI_File_close")
    @Communicates
    public void free() throws MPIException {
        state().close();
    }

    /** Calls {@link #free}, which is {@code MPI_File_close}, and so refuses a file that has been closed. */
    @Override
    public void close() throws MPIException {
        free();
    }

    /** {@return whether it has been closed} */
    @Override
    public boolean isNull() {
        return state == null || state.isClosed();
    }

    /** Deletes a file. One rank calls this. */
    @MpiCall("MPI_File_delete")
    public static void delete(String filename) throws MPIException {
        LocalRank rank = LocalRank.current();
        try {
            ParallelFile.delete(Mistake.requireGiven(filename, MPI.ERR_BAD_FILE, "filename"));
        } catch (RuntimeException e) {
            throw raiseWithoutFile(rank, e);
        }
    }

    /** The same as {@link #delete(String)}: no hint applies. */
    @MpiCall("MPI_File_delete")
    public static void delete(String filename, Info info) throws MPIException {
        delete(filename);
    }

    /** Cuts the file, or extends it with zeros, to so many bytes. Every rank calls this. No pointer moves. */
    @MpiCall("MPI_File_set_size")
    @Communicates
    public void setSize(long size) throws MPIException {
        state().collective(file -> file.setSize(size));
    }

    /** Reserves space for the first so many bytes, extending the file if it is shorter. Every rank calls this. */
    @MpiCall("MPI_File_preallocate")
    @Communicates
    public void preallocate(long size) throws MPIException {
        state().collective(file -> file.preallocate(size));
    }

    /** {@return the file's size in bytes} */
    @MpiCall("MPI_File_get_size")
    public long getSize() throws MPIException {
        return state().find(ParallelFile::findSize);
    }

    /** {@return the ranks that opened it} */
    @MpiCall("MPI_File_get_group")
    public Group getGroup() throws MPIException {
        FileState open = state();
        return open.call(_ -> open.comm.group());
    }

    /** {@return the mode that it was opened with} */
    @MpiCall("MPI_File_get_amode")
    public int getAMode() throws MPIException {
        FileState open = state();
        return open.call(_ -> open.amode);
    }

    /** Changes the hints that are given. Every rank calls this, and the values of rank 0 hold. */
    @MpiCall("MPI_File_set_info")
    @Communicates
    public void setInfo(Info info) throws MPIException {
        FileState open = state();
        open.collective(file -> file.setTuning(open.tuningWith(info)));
    }

    /** {@return the hints in effect, in a new object} */
    @MpiCall("MPI_File_get_info")
    public Info getInfo() throws MPIException {
        FileState open = state();
        return open.call(_ -> open.hints().toInfo(open.comm));
    }

    /**
     * Makes this rank see only the data of copies of the filetype, laid one after another from byte {@code disp}, and
     * sets all pointers to 0. Every rank calls this, with the same one of "native", "internal", "external32" and the
     * {@linkplain #registerDatarep registered} names.
     */
    @MpiCall("MPI_File_set_view")
    @Communicates
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep) throws MPIException {
        setView(disp, etype, filetype, datarep, MPI.INFO_NULL);
    }

    /** Does what {@link #setView(long, Datatype, Datatype, String)} does, and changes the hints that are given. */
    @MpiCall("MPI_File_set_view")
    @Communicates
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info) throws MPIException {
        FileState open = state();
        ViewArguments[] given = {open.view};
        boolean current = disp == MPI.DISPLACEMENT_CURRENT;
        open.collective(file -> {
            Representation representation = open.comm.rank.datareps.named(datarep);
            given[0] = ViewArguments.of(etype, filetype, datarep);
            return file.setView(given[0].at(current ? 0 : disp, representation), current, open.tuningWith(info));
        });
        open.view = given[0];
    }

    /**
     * Gives this rank a data representation that views can name, until MPI.Finalize. Each rank that uses it registers it.
     *
     * @param datarep a new name of up to {@link MPI#MAX_DATAREP_STRING} characters, whose case does not matter
     * @param read converts from the file to memory; null copies the bytes
     * @param write converts from memory to the file; null copies the bytes
     * @param fileExtent gives the bytes, from 1 to 65,536, that one value of a predefined type takes in the file
     */
    @MpiCall("MPI_Register_datarep")
    public static void registerDatarep(
            String datarep,
            @Nullable DatarepConversion read,
            @Nullable DatarepConversion write,
            ToIntFunction<Datatype> fileExtent)
            throws MPIException {
        LocalRank rank = LocalRank.current();
        try {
            rank.datareps.register(datarep, read, write, fileExtent);
        } catch (RuntimeException e) {
            throw raiseWithoutFile(rank, e);
        }
    }

    /** {@return the view, with the very handles that were given} For one that has been freed, it has a new one. */
    @MpiCall("MPI_File_get_view")
    public FileView getView() {
        FileState open = state();
        return open.view.describe(open.call(ParallelFile::displacement));
    }

    /** {@return the type's extent in the view's representation, in base elements as {@link Datatype#getExtent} is} */
    @MpiCall("MPI_File_get_type_extent")
    public int getTypeExtent(Datatype type) throws MPIException {
        return DatatypeCalls.narrow(getTypeExtentBytes(type) / type.baseBytes());
    }

    /** {@return the type's extent in the view's representation, in bytes} */
    @MpiCall("MPI_File_get_type_extent")
    public long getTypeExtentBytes(Datatype type) throws MPIException {
        return state().call(file -> file.view().extentOf(Datatype.typeOf(type)));
    }

    /** Says whether accesses that overlap take effect whole, one after another. Every rank calls this. */
    @MpiCall("MPI_File_set_atomicity")
    @Communicates
    public void setAtomicity(boolean atomicity) throws MPIException {
        state().collective(file -> file.setAtomic(atomicity));
    }

    /** {@return whether it is in atomic mode} */
    @MpiCall("MPI_File_get_atomicity")
    public boolean getAtomicity() throws MPIException {
        return state().call(ParallelFile::isAtomic);
    }

    /** Stores what every rank has written, and lets every rank see it. Every rank calls this. */
    @MpiCall("MPI_File_sync")
    @Communicates
    public void sync() throws MPIException {
        state().collective(ParallelFile::sync);
    }

    /** {@return an error handler for files that calls the function} */
    @MpiCall("MPI_File_create_errhandler")
    public static Errhandler createErrhandler(ErrorFunction<File> function) throws MPIException {
        return LocalCalls.call(() -> Errhandler.calling(File.class, function));
    }

    /** Sets what this file's errors lead to. */
    @MpiCall("MPI_File_set_errhandler")
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        FileState open = state();
        open.useErrhandler(this, open.call(_ -> Errhandler.suiting(this, errhandler)));
    }

    /** {@return this file's error handler} */
    @MpiCall("MPI_File_get_errhandler")
    public Errhandler getErrhandler() throws MPIException {
        FileState open = state();
        return open.call(_ -> open.errhandler);
    }

    /** Sets the handler for opening and deleting, which later files start with. C sets it on {@code MPI_FILE_NULL}. */
    @MpiCall("MPI_File_set_errhandler")
    public static void setDefaultErrhandler(Errhandler errhandler) throws MPIException {
        LocalRank rank = LocalRank.current();
        try {
            rank.fileErrhandler = Errhandler.suiting(new File(null), errhandler);
        } catch (RuntimeException e) {
            throw raiseWithoutFile(rank, e);
        }
    }

    /** {@return the handler for opening and deleting} At first it is {@link MPI#ERRORS_RETURN}. */
    @MpiCall("MPI_File_get_errhandler")
    public static Errhandler getDefaultErrhandler() throws MPIException {
        return LocalRank.current().fileErrhandler;
    }

    /** Hands a code to the error handler. It returns if the handler does, and so under {@link MPI#ERRORS_RETURN}. */
    @MpiCall("MPI_File_call_errhandler")
    public void callErrhandler(int errorCode) throws MPIException {
        getErrhandler().call(state().comm.rank, this, errorCode);
    }
}
