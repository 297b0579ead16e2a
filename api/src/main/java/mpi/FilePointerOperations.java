package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.file.ParallelFile;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A file's accesses at the rank's own pointer. Each at once moves it past all that is asked for. */
public sealed interface FilePointerOperations permits File {
    /** Reads at this rank's pointer. Returns a status with the count. */
    @MpiCall("MPI_File_read")
    default Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().access(FileAccesses.READ, 0, new Span(buf, 0, count, type));
    }

    /** Reads a span at this rank's pointer. Returns a status with the count. */
    @MpiCall("MPI_File_read")
    default Status read(Span buf) throws MPIException {
        return ((File) this).state().access(FileAccesses.READ, 0, buf);
    }

    /** Starts {@link #read(Object, int, Datatype)}. Returns its request. The buffer is in use until that completes. */
    @MpiCall("MPI_File_iread")
    default Request iRead(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().start(FileAccesses.READ, 0, new Span(buf, 0, count, type));
    }

    /** Starts {@link #read(Span)}. Returns its request. The span is in use until that completes. */
    @MpiCall("MPI_File_iread")
    default Request iRead(Span buf) throws MPIException {
        return ((File) this).state().start(FileAccesses.READ, 0, buf);
    }

    /** {@return {@link #iRead(Object, int, Datatype)}} */
    @MpiCall("MPI_File_iread")
    default Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iRead((Object) buf, count, type);
    }

    /** Reads at this rank's pointer, together with every other rank. Returns a status with the count. */
    @MpiCall("MPI_File_read_all")
    default Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().access(FileAccesses.READ_ALL, 0, new Span(buf, 0, count, type));
    }

    /** Reads a span at this rank's pointer, together with every other rank. Returns a status with the count. */
    @MpiCall("MPI_File_read_all")
    default Status readAll(Span buf) throws MPIException {
        return ((File) this).state().access(FileAccesses.READ_ALL, 0, buf);
    }

    /** Starts {@link #readAll(Object, int, Datatype)}. Returns its request. The buffer is in use until that completes. */
    @MpiCall("MPI_File_iread_all")
    default Request iReadAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().start(FileAccesses.READ_ALL, 0, new Span(buf, 0, count, type));
    }

    /** Starts {@link #readAll(Span)}. Returns its request. The span is in use until that completes. */
    @MpiCall("MPI_File_iread_all")
    default Request iReadAll(Span buf) throws MPIException {
        return ((File) this).state().start(FileAccesses.READ_ALL, 0, buf);
    }

    /** {@return {@link #iReadAll(Object, int, Datatype)}} */
    @MpiCall("MPI_File_iread_all")
    default Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iReadAll((Object) buf, count, type);
    }

    /** Starts {@link #readAll(Object, int, Datatype)}. The buffer is in use until {@link #readAllEnd}. */
    @MpiCall("MPI_File_read_all_begin")
    default void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        ((File) this).state().begin(FileAccesses.READ_ALL, 0, new Span(buf, 0, count, type));
    }

    /** Starts {@link #readAll(Span)}. The span is in use until {@link #readAllEnd}. */
    @MpiCall("MPI_File_read_all_begin")
    default void readAllBegin(Span buf) throws MPIException {
        ((File) this).state().begin(FileAccesses.READ_ALL, 0, buf);
    }

    /** Waits for {@link #readAllBegin}. Returns a status with the count. */
    @MpiCall("MPI_File_read_all_end")
    default Status readAllEnd(@Nullable Object buf) throws MPIException {
        return ((File) this).state().end(FileAccesses.READ_ALL);
    }

    /** Writes at this rank's pointer. Returns a status with the count. */
    @MpiCall("MPI_File_write")
    default Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().access(FileAccesses.WRITE, 0, new Span(buf, 0, count, type));
    }

    /** Writes a span at this rank's pointer. Returns a status with the count. */
    @MpiCall("MPI_File_write")
    default Status write(Span buf) throws MPIException {
        return ((File) this).state().access(FileAccesses.WRITE, 0, buf);
    }

    /** Starts {@link #write(Object, int, Datatype)}. Returns its request. The buffer is in use until that completes. */
    @MpiCall("MPI_File_iwrite")
    default Request iWrite(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().start(FileAccesses.WRITE, 0, new Span(buf, 0, count, type));
    }

    /** Starts {@link #write(Span)}. Returns its request. The span is in use until that completes. */
    @MpiCall("MPI_File_iwrite")
    default Request iWrite(Span buf) throws MPIException {
        return ((File) this).state().start(FileAccesses.WRITE, 0, buf);
    }

    /** {@return {@link #iWrite(Object, int, Datatype)}} */
    @MpiCall("MPI_File_iwrite")
    default Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWrite((Object) buf, count, type);
    }

    /** Writes at this rank's pointer, together with every other rank. Returns a status with the count. */
    @MpiCall("MPI_File_write_all")
    default Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().access(FileAccesses.WRITE_ALL, 0, new Span(buf, 0, count, type));
    }

    /** Writes a span at this rank's pointer, together with every other rank. Returns a status with the count. */
    @MpiCall("MPI_File_write_all")
    default Status writeAll(Span buf) throws MPIException {
        return ((File) this).state().access(FileAccesses.WRITE_ALL, 0, buf);
    }

    /** Starts {@link #writeAll(Object, int, Datatype)}. Returns its request. The buffer is in use until that completes. */
    @MpiCall("MPI_File_iwrite_all")
    default Request iWriteAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().start(FileAccesses.WRITE_ALL, 0, new Span(buf, 0, count, type));
    }

    /** Starts {@link #writeAll(Span)}. Returns its request. The span is in use until that completes. */
    @MpiCall("MPI_File_iwrite_all")
    default Request iWriteAll(Span buf) throws MPIException {
        return ((File) this).state().start(FileAccesses.WRITE_ALL, 0, buf);
    }

    /** {@return {@link #iWriteAll(Object, int, Datatype)}} */
    @MpiCall("MPI_File_iwrite_all")
    default Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWriteAll((Object) buf, count, type);
    }

    /** Starts {@link #writeAll(Object, int, Datatype)}. The buffer is in use until {@link #writeAllEnd}. */
    @MpiCall("MPI_File_write_all_begin")
    default void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        ((File) this).state().begin(FileAccesses.WRITE_ALL, 0, new Span(buf, 0, count, type));
    }

    /** Starts {@link #writeAll(Span)}. The span is in use until {@link #writeAllEnd}. */
    @MpiCall("MPI_File_write_all_begin")
    default void writeAllBegin(Span buf) throws MPIException {
        ((File) this).state().begin(FileAccesses.WRITE_ALL, 0, buf);
    }

    /** Waits for {@link #writeAllBegin}. Returns a status with the count. */
    @MpiCall("MPI_File_write_all_end")
    default Status writeAllEnd(@Nullable Object buf) throws MPIException {
        return ((File) this).state().end(FileAccesses.WRITE_ALL);
    }

    /** Moves this rank's pointer to so many etypes from MPI.SEEK_SET, SEEK_CUR or SEEK_END. */
    @MpiCall("MPI_File_seek")
    default void seek(long offset, int whence) throws MPIException {
        ((File) this).state().independent(file -> file.seek(offset, FileState.whence(whence)));
    }

    /** {@return this rank's pointer, in etypes} */
    @MpiCall("MPI_File_get_position")
    default long getPosition() throws MPIException {
        return ((File) this).state().call(ParallelFile::position);
    }
}
