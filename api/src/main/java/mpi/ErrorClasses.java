package mpi;

import dev.verba.engine.error.ErrorClass;

/** The error classes. Use them through {@link MPI}, as in {@code MPI.ERR_TRUNCATE}. */
public sealed interface ErrorClasses permits MPI {
    /** No error. */
    int SUCCESS = ErrorClass.SUCCESS;

    /** Error class: a buffer that cannot be used. */
    int ERR_BUFFER = ErrorClass.BUFFER;

    /** Error class: a bad count. */
    int ERR_COUNT = ErrorClass.COUNT;

    /** Error class: a bad datatype. */
    int ERR_TYPE = ErrorClass.TYPE;

    /** Error class: a bad tag. */
    int ERR_TAG = 4;

    /** Error class: a bad communicator. */
    int ERR_COMM = ErrorClass.COMM;

    /** Error class: a bad rank. */
    int ERR_RANK = 6;

    /** Error class: a bad request. */
    int ERR_REQUEST = ErrorClass.REQUEST;

    /** Error class: a bad root. */
    int ERR_ROOT = 8;

    /** Error class: a bad group. */
    int ERR_GROUP = ErrorClass.GROUP;

    /** Error class: a bad operation. */
    int ERR_OP = ErrorClass.OP;

    /** Error class: a bad topology. */
    int ERR_TOPOLOGY = 11;

    /** Error class: bad dimensions. */
    int ERR_DIMS = ErrorClass.DIMS;

    /** Error class: some other bad argument. */
    int ERR_ARG = ErrorClass.ARG;

    /** Error class: an unknown error. */
    int ERR_UNKNOWN = 14;

    /** Error class: a message longer than its receive. */
    int ERR_TRUNCATE = ErrorClass.TRUNCATE;

    /** Error class: an error of no other class. */
    int ERR_OTHER = ErrorClass.OTHER;

    /** Error class: a fault in the library. */
    int ERR_INTERN = 17;

    /** Error class: an error in one of several requests. */
    int ERR_IN_STATUS = 18;

    /** Error class: a request that is still pending. */
    int ERR_PENDING = 19;

    /** Error class: a denied permission. */
    int ERR_ACCESS = ErrorClass.ACCESS;

    /** Error class: a bad access mode. */
    int ERR_AMODE = ErrorClass.AMODE;

    /** Error class: a bad assertion. */
    int ERR_ASSERT = 22;

    /** Error class: a bad file name. */
    int ERR_BAD_FILE = ErrorClass.BAD_FILE;

    /** Error class: a bad base address. */
    int ERR_BASE = ErrorClass.BASE;

    /** Error class: a value that does not fit its representation. */
    int ERR_CONVERSION = ErrorClass.CONVERSION;

    /** Error class: a bad displacement. */
    int ERR_DISP = 26;

    /** Error class: a representation that is already defined. */
    int ERR_DUP_DATAREP = 27;

    /** Error class: a file that exists. */
    int ERR_FILE_EXISTS = ErrorClass.FILE_EXISTS;

    /** Error class: a file that is in use. */
    int ERR_FILE_IN_USE = ErrorClass.FILE_IN_USE;

    /** Error class: a bad file handle. */
    int ERR_FILE = 30;

    /** Error class: a bad info key. */
    int ERR_INFO_KEY = 31;

    /** Error class: a missing info key. */
    int ERR_INFO_NOKEY = 32;

    /** Error class: a bad info value. */
    int ERR_INFO_VALUE = 33;

    /** Error class: a bad info object. */
    int ERR_INFO = 34;

    /** Error class: some other failure of input or output. */
    int ERR_IO = ErrorClass.IO;

    /** Error class: a bad attribute key. */
    int ERR_KEYVAL = 36;

    /** Error class: a bad lock type. */
    int ERR_LOCKTYPE = 37;

    /** Error class: an unpublished service name. */
    int ERR_NAME = ErrorClass.NAME;

    /** Error class: a lack of memory. */
    int ERR_NO_MEM = ErrorClass.NO_MEM;

    /** Error class: arguments that differ between ranks. */
    int ERR_NOT_SAME = ErrorClass.NOT_SAME;

    /** Error class: a full disk. */
    int ERR_NO_SPACE = ErrorClass.NO_SPACE;

    /** Error class: a missing file. */
    int ERR_NO_SUCH_FILE = ErrorClass.NO_SUCH_FILE;

    /** Error class: a bad port name. */
    int ERR_PORT = ErrorClass.PORT;

    /** Error class: a peer that has aborted. */
    int ERR_PROC_ABORTED = 74;

    /** Error class: a rank that the call needs has died. */
    int ERR_PROC_FAILED = ErrorClass.PROC_FAILED;

    /** Error class: a rank has died that might have matched a wildcard receive. The request is still active. */
    int ERR_PROC_FAILED_PENDING = ErrorClass.PROC_FAILED_PENDING;

    /** Error class: a communicator that has been revoked. */
    int ERR_REVOKED = ErrorClass.REVOKED;

    /** Error class: an exceeded quota. */
    int ERR_QUOTA = ErrorClass.QUOTA;

    /** Error class: a read-only file or file system. */
    int ERR_READ_ONLY = ErrorClass.READ_ONLY;

    /** Error class: conflicting accesses to a window. */
    int ERR_RMA_CONFLICT = 46;

    /** Error class: wrong synchronisation of a window. */
    int ERR_RMA_SYNC = ErrorClass.RMA_SYNC;

    /** Error class: an access outside a window. */
    int ERR_RMA_RANGE = ErrorClass.RMA_RANGE;

    /** Error class: memory that cannot be attached to a window. */
    int ERR_RMA_ATTACH = ErrorClass.RMA_ATTACH;

    /** Error class: a call for another kind of window. */
    int ERR_RMA_FLAVOR = ErrorClass.RMA_FLAVOR;

    /** Error class: memory that cannot be shared. */
    int ERR_RMA_SHARED = ErrorClass.RMA_SHARED;

    /** Error class: a bad service name. */
    int ERR_SERVICE = ErrorClass.SERVICE;

    /** Error class: a bad session. */
    int ERR_SESSION = 78;

    /** Error class: a bad size. */
    int ERR_SIZE = 49;

    /** Error class: a failure to spawn. */
    int ERR_SPAWN = ErrorClass.SPAWN;

    /** Error class: an unsupported representation. */
    int ERR_UNSUPPORTED_DATAREP = 51;

    /** Error class: an unsupported operation. */
    int ERR_UNSUPPORTED_OPERATION = ErrorClass.UNSUPPORTED_OPERATION;

    /** Error class: a bad window. */
    int ERR_WIN = 53;

    /** Error class: a value that its result cannot hold. It is never raised: such a result is {@link MPI#UNDEFINED}. */
    int ERR_VALUE_TOO_LARGE = 79;

    /** Error class: a bad error handler. */
    int ERR_ERRHANDLER = 80;

    /** No predefined error class is larger. */
    int ERR_LASTCODE = ErrorClass.LASTCODE;
}
