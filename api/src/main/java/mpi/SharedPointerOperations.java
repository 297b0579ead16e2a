package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.file.ParallelFile;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A file's accesses at the pointer that all ranks share. They need the same view on every rank. */
public sealed interface SharedPointerOperations permits File {
    /** Reads at the shared pointer, and moves it on in the same step. Returns a status with the count. */
    @MpiCall("MPI_File_read_shared")
    default Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().access(FileAccesses.READ_SHARED, 0, new Span(buf, 0, count, type));
    }

    /** Reads a span at the shared pointer, and moves it on in the same step. Returns a status with the count. */
    @MpiCall("MPI_File_read_shared")
    default Status readShared(Span buf) throws MPIException {
        return ((File) this).state().access(FileAccesses.READ_SHARED, 0, buf);
    }

    /** Starts {@link #readShared(Object, int, Datatype)}. Returns its request. The buffer is in use until that completes. */
    @MpiCall("MPI_File_iread_shared")
    default Request iReadShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().start(FileAccesses.READ_SHARED, 0, new Span(buf, 0, count, type));
    }

    /** Starts {@link #readShared(Span)}. Returns its request. The span is in use until that completes. */
    @MpiCall("MPI_File_iread_shared")
    default Request iReadShared(Span buf) throws MPIException {
        return ((File) this).state().start(FileAccesses.READ_SHARED, 0, buf);
    }

    /** {@return {@link #iReadShared(Object, int, Datatype)}} */
    @MpiCall("MPI_File_iread_shared")
    default Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iReadShared((Object) buf, count, type);
    }

    /** Reads at the shared pointer, in the order of the ranks. Every rank calls this. Returns a status with the count. */
    @MpiCall("MPI_File_read_ordered")
    default Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().access(FileAccesses.READ_ORDERED, 0, new Span(buf, 0, count, type));
    }

    /** Reads a span at the shared pointer, in the order of the ranks. Every rank calls this. Returns a status with the count. */
    @MpiCall("MPI_File_read_ordered")
    default Status readOrdered(Span buf) throws MPIException {
        return ((File) this).state().access(FileAccesses.READ_ORDERED, 0, buf);
    }

    /** Starts {@link #readOrdered(Object, int, Datatype)}. The buffer is in use until {@link #readOrderedEnd}. */
    @MpiCall("MPI_File_read_ordered_begin")
    default void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        ((File) this).state().begin(FileAccesses.READ_ORDERED, 0, new Span(buf, 0, count, type));
    }

    /** Starts {@link #readOrdered(Span)}. The span is in use until {@link #readOrderedEnd}. */
    @MpiCall("MPI_File_read_ordered_begin")
    default void readOrderedBegin(Span buf) throws MPIException {
        ((File) this).state().begin(FileAccesses.READ_ORDERED, 0, buf);
    }

    /** Waits for {@link #readOrderedBegin}. Returns a status with the count. */
    @MpiCall("MPI_File_read_ordered_end")
    default Status readOrderedEnd(@Nullable Object buf) throws MPIException {
        return ((File) this).state().end(FileAccesses.READ_ORDERED);
    }

    /** Writes at the shared pointer, and moves it on in the same step. Returns a status with the count. */
    @MpiCall("MPI_File_write_shared")
    default Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().access(FileAccesses.WRITE_SHARED, 0, new Span(buf, 0, count, type));
    }

    /** Writes a span at the shared pointer, and moves it on in the same step. Returns a status with the count. */
    @MpiCall("MPI_File_write_shared")
    default Status writeShared(Span buf) throws MPIException {
        return ((File) this).state().access(FileAccesses.WRITE_SHARED, 0, buf);
    }

    /** Starts {@link #writeShared(Object, int, Datatype)}. Returns its request. The buffer is in use until that completes. */
    @MpiCall("MPI_File_iwrite_shared")
    default Request iWriteShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().start(FileAccesses.WRITE_SHARED, 0, new Span(buf, 0, count, type));
    }

    /** Starts {@link #writeShared(Span)}. Returns its request. The span is in use until that completes. */
    @MpiCall("MPI_File_iwrite_shared")
    default Request iWriteShared(Span buf) throws MPIException {
        return ((File) this).state().start(FileAccesses.WRITE_SHARED, 0, buf);
    }

    /** {@return {@link #iWriteShared(Object, int, Datatype)}} */
    @MpiCall("MPI_File_iwrite_shared")
    default Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWriteShared((Object) buf, count, type);
    }

    /** Writes at the shared pointer, in the order of the ranks. Every rank calls this. Returns a status with the count. */
    @MpiCall("MPI_File_write_ordered")
    default Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().access(FileAccesses.WRITE_ORDERED, 0, new Span(buf, 0, count, type));
    }

    /** Writes a span at the shared pointer, in the order of the ranks. Every rank calls this. Returns a status with the count. */
    @MpiCall("MPI_File_write_ordered")
    default Status writeOrdered(Span buf) throws MPIException {
        return ((File) this).state().access(FileAccesses.WRITE_ORDERED, 0, buf);
    }

    /** Starts {@link #writeOrdered(Object, int, Datatype)}. The buffer is in use until {@link #writeOrderedEnd}. */
    @MpiCall("MPI_File_write_ordered_begin")
    default void writeOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        ((File) this).state().begin(FileAccesses.WRITE_ORDERED, 0, new Span(buf, 0, count, type));
    }

    /** Starts {@link #writeOrdered(Span)}. The span is in use until {@link #writeOrderedEnd}. */
    @MpiCall("MPI_File_write_ordered_begin")
    default void writeOrderedBegin(Span buf) throws MPIException {
        ((File) this).state().begin(FileAccesses.WRITE_ORDERED, 0, buf);
    }

    /** Waits for {@link #writeOrderedBegin}. Returns a status with the count. */
    @MpiCall("MPI_File_write_ordered_end")
    default Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
        return ((File) this).state().end(FileAccesses.WRITE_ORDERED);
    }

    /** Moves the shared pointer to so many etypes from MPI.SEEK_SET, SEEK_CUR or SEEK_END. Every rank calls this. */
    @MpiCall("MPI_File_seek_shared")
    default void seekShared(long offset, int whence) throws MPIException {
        ((File) this).state().collective(file -> file.seekShared(offset, FileState.whence(whence)));
    }

    /** {@return the shared pointer, in etypes} */
    @MpiCall("MPI_File_get_position_shared")
    default long getPositionShared() throws MPIException {
        return ((File) this).state().find(ParallelFile::findSharedPosition);
    }
}
