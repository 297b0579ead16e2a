package mpi;

import dev.verba.api.hook.MpiCall;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A file's accesses at an offset, which counts the view's etypes. A read stops at the end of the file. */
public sealed interface FileOffsetOperations permits File {
    /** Reads at an offset in etypes. Returns a status with the count. */
    @MpiCall("MPI_File_read_at")
    default Status readAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().access(FileAccesses.READ_AT, offset, new Span(buf, 0, count, type));
    }

    /** Reads a span at an offset in etypes. Returns a status with the count. */
    @MpiCall("MPI_File_read_at")
    default Status readAt(long offset, Span buf) throws MPIException {
        return ((File) this).state().access(FileAccesses.READ_AT, offset, buf);
    }

    /** Starts {@link #readAt(long, Object, int, Datatype)}. Returns its request. The buffer is in use until that completes. */
    @MpiCall("MPI_File_iread_at")
    default Request iReadAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().start(FileAccesses.READ_AT, offset, new Span(buf, 0, count, type));
    }

    /** Starts {@link #readAt(long, Span)}. Returns its request. The span is in use until that completes. */
    @MpiCall("MPI_File_iread_at")
    default Request iReadAt(long offset, Span buf) throws MPIException {
        return ((File) this).state().start(FileAccesses.READ_AT, offset, buf);
    }

    /** {@return {@link #iReadAt(long, Object, int, Datatype)}} */
    @MpiCall("MPI_File_iread_at")
    default Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iReadAt(offset, (Object) buf, count, type);
    }

    /** Reads at an offset in etypes, together with every other rank. Returns a status with the count. */
    @MpiCall("MPI_File_read_at_all")
    default Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().access(FileAccesses.READ_AT_ALL, offset, new Span(buf, 0, count, type));
    }

    /** Reads a span at an offset in etypes, together with every other rank. Returns a status with the count. */
    @MpiCall("MPI_File_read_at_all")
    default Status readAtAll(long offset, Span buf) throws MPIException {
        return ((File) this).state().access(FileAccesses.READ_AT_ALL, offset, buf);
    }

    /** Starts {@link #readAtAll(long, Object, int, Datatype)}. Returns its request. The buffer is in use until that completes. */
    @MpiCall("MPI_File_iread_at_all")
    default Request iReadAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().start(FileAccesses.READ_AT_ALL, offset, new Span(buf, 0, count, type));
    }

    /** Starts {@link #readAtAll(long, Span)}. Returns its request. The span is in use until that completes. */
    @MpiCall("MPI_File_iread_at_all")
    default Request iReadAtAll(long offset, Span buf) throws MPIException {
        return ((File) this).state().start(FileAccesses.READ_AT_ALL, offset, buf);
    }

    /** {@return {@link #iReadAtAll(long, Object, int, Datatype)}} */
    @MpiCall("MPI_File_iread_at_all")
    default Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iReadAtAll(offset, (Object) buf, count, type);
    }

    /** Starts {@link #readAtAll(long, Object, int, Datatype)}. The buffer is in use until {@link #readAtAllEnd}. */
    @MpiCall("MPI_File_read_at_all_begin")
    default void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        ((File) this).state().begin(FileAccesses.READ_AT_ALL, offset, new Span(buf, 0, count, type));
    }

    /** Starts {@link #readAtAll(long, Span)}. The span is in use until {@link #readAtAllEnd}. */
    @MpiCall("MPI_File_read_at_all_begin")
    default void readAtAllBegin(long offset, Span buf) throws MPIException {
        ((File) this).state().begin(FileAccesses.READ_AT_ALL, offset, buf);
    }

    /** Waits for {@link #readAtAllBegin}. Returns a status with the count. */
    @MpiCall("MPI_File_read_at_all_end")
    default Status readAtAllEnd(@Nullable Object buf) throws MPIException {
        return ((File) this).state().end(FileAccesses.READ_AT_ALL);
    }

    /** Writes at an offset in etypes. Returns a status with the count. */
    @MpiCall("MPI_File_write_at")
    default Status writeAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().access(FileAccesses.WRITE_AT, offset, new Span(buf, 0, count, type));
    }

    /** Writes a span at an offset in etypes. Returns a status with the count. */
    @MpiCall("MPI_File_write_at")
    default Status writeAt(long offset, Span buf) throws MPIException {
        return ((File) this).state().access(FileAccesses.WRITE_AT, offset, buf);
    }

    /** Starts {@link #writeAt(long, Object, int, Datatype)}. Returns its request. The buffer is in use until that completes. */
    @MpiCall("MPI_File_iwrite_at")
    default Request iWriteAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().start(FileAccesses.WRITE_AT, offset, new Span(buf, 0, count, type));
    }

    /** Starts {@link #writeAt(long, Span)}. Returns its request. The span is in use until that completes. */
    @MpiCall("MPI_File_iwrite_at")
    default Request iWriteAt(long offset, Span buf) throws MPIException {
        return ((File) this).state().start(FileAccesses.WRITE_AT, offset, buf);
    }

    /** {@return {@link #iWriteAt(long, Object, int, Datatype)}} */
    @MpiCall("MPI_File_iwrite_at")
    default Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWriteAt(offset, (Object) buf, count, type);
    }

    /** Writes at an offset in etypes, together with every other rank. Returns a status with the count. */
    @MpiCall("MPI_File_write_at_all")
    default Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().access(FileAccesses.WRITE_AT_ALL, offset, new Span(buf, 0, count, type));
    }

    /** Writes a span at an offset in etypes, together with every other rank. Returns a status with the count. */
    @MpiCall("MPI_File_write_at_all")
    default Status writeAtAll(long offset, Span buf) throws MPIException {
        return ((File) this).state().access(FileAccesses.WRITE_AT_ALL, offset, buf);
    }

    /** Starts {@link #writeAtAll(long, Object, int, Datatype)}. Returns its request. The buffer is in use until that completes. */
    @MpiCall("MPI_File_iwrite_at_all")
    default Request iWriteAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return ((File) this).state().start(FileAccesses.WRITE_AT_ALL, offset, new Span(buf, 0, count, type));
    }

    /** Starts {@link #writeAtAll(long, Span)}. Returns its request. The span is in use until that completes. */
    @MpiCall("MPI_File_iwrite_at_all")
    default Request iWriteAtAll(long offset, Span buf) throws MPIException {
        return ((File) this).state().start(FileAccesses.WRITE_AT_ALL, offset, buf);
    }

    /** {@return {@link #iWriteAtAll(long, Object, int, Datatype)}} */
    @MpiCall("MPI_File_iwrite_at_all")
    default Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWriteAtAll(offset, (Object) buf, count, type);
    }

    /** Starts {@link #writeAtAll(long, Object, int, Datatype)}. The buffer is in use until {@link #writeAtAllEnd}. */
    @MpiCall("MPI_File_write_at_all_begin")
    default void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        ((File) this).state().begin(FileAccesses.WRITE_AT_ALL, offset, new Span(buf, 0, count, type));
    }

    /** Starts {@link #writeAtAll(long, Span)}. The span is in use until {@link #writeAtAllEnd}. */
    @MpiCall("MPI_File_write_at_all_begin")
    default void writeAtAllBegin(long offset, Span buf) throws MPIException {
        ((File) this).state().begin(FileAccesses.WRITE_AT_ALL, offset, buf);
    }

    /** Waits for {@link #writeAtAllBegin}. Returns a status with the count. */
    @MpiCall("MPI_File_write_at_all_end")
    default Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
        return ((File) this).state().end(FileAccesses.WRITE_AT_ALL);
    }

    /** {@return where an offset in etypes lies, in bytes from the start of the file} */
    @MpiCall("MPI_File_get_byte_offset")
    default long getByteOffset(long offset) throws MPIException {
        return ((File) this).state().call(file -> file.byteOffset(offset));
    }
}
