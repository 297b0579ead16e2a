package dev.verba.transport.rdma.verbs;

import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The real librdmacm. It opens each device once, for the whole process, apart from those that the transport opens. */
public final class ConnectionManager {
    public static final String LIBRARY = "librdmacm.so.1";

    private final SharedLibrary library;
    private final MemorySegment msync;
    private final long pageBytes;

    /** Loads the library, or throws {@link IllegalArgumentException} if it is not installed. */
    public ConnectionManager() {
        library = new SharedLibrary(LIBRARY);
        msync = library.symbol("msync");
        pageBytes = library.call("getpagesize");
    }

    public EventChannel createEventChannel() throws VerbsException {
        return new EventChannel(library);
    }

    public List<ManagedDevice> devices() throws VerbsException {
        long list = library.create("rdma_get_devices", 0);
        List<ManagedDevice> devices = new ArrayList<>();
        for (long entry = list; NativeMemory.getLong(entry) != 0; entry += Long.BYTES) {
            devices.add(new ManagedDevice(library, NativeMemory.getLong(entry)));
        }
        library.call("rdma_free_devices", list);
        return devices;
    }

    /** {@return the system's words for an errno} */
    public String meaningOf(int errno) {
        return library.text("strerror", errno);
    }

    public long pageBytes() {
        return pageBytes;
    }

    /**
     * {@return whether all of a range is mapped} The libraries read inline and private data themselves, so a wild address
     * there would end the process. It costs a system call, which with no flags changes nothing, and allocates nothing.
     */
    public boolean isMapped(long address, long bytes) {
        long page = address & -pageBytes;
        return DataPath.call(msync, page, address - page + bytes, 0) == 0;
    }
}
