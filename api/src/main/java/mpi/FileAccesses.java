package mpi;

import dev.verba.engine.file.AccessKind;
import dev.verba.engine.file.AccessKind.Place;

/** The twelve kinds of reading and writing. */
final class FileAccesses {
    static final AccessKind READ_AT = new AccessKind(false, Place.OFFSET, false);
    static final AccessKind WRITE_AT = new AccessKind(true, Place.OFFSET, false);
    static final AccessKind READ_AT_ALL = new AccessKind(false, Place.OFFSET, true);
    static final AccessKind WRITE_AT_ALL = new AccessKind(true, Place.OFFSET, true);
    static final AccessKind READ = new AccessKind(false, Place.OWN_POINTER, false);
    static final AccessKind WRITE = new AccessKind(true, Place.OWN_POINTER, false);
    static final AccessKind READ_ALL = new AccessKind(false, Place.OWN_POINTER, true);
    static final AccessKind WRITE_ALL = new AccessKind(true, Place.OWN_POINTER, true);
    static final AccessKind READ_SHARED = new AccessKind(false, Place.SHARED_POINTER, false);
    static final AccessKind WRITE_SHARED = new AccessKind(true, Place.SHARED_POINTER, false);
    static final AccessKind READ_ORDERED = new AccessKind(false, Place.SHARED_POINTER, true);
    static final AccessKind WRITE_ORDERED = new AccessKind(true, Place.SHARED_POINTER, true);

    private FileAccesses() {}
}
