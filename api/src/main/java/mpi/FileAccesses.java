package mpi;

import dev.verba.engine.file.Access;
import dev.verba.engine.file.Access.Place;

/** The twelve kinds of reading and writing. */
final class FileAccesses {
    static final Access READ_AT = new Access(false, Place.OFFSET, false);
    static final Access WRITE_AT = new Access(true, Place.OFFSET, false);
    static final Access READ_AT_ALL = new Access(false, Place.OFFSET, true);
    static final Access WRITE_AT_ALL = new Access(true, Place.OFFSET, true);
    static final Access READ = new Access(false, Place.OWN_POINTER, false);
    static final Access WRITE = new Access(true, Place.OWN_POINTER, false);
    static final Access READ_ALL = new Access(false, Place.OWN_POINTER, true);
    static final Access WRITE_ALL = new Access(true, Place.OWN_POINTER, true);
    static final Access READ_SHARED = new Access(false, Place.SHARED_POINTER, false);
    static final Access WRITE_SHARED = new Access(true, Place.SHARED_POINTER, false);
    static final Access READ_ORDERED = new Access(false, Place.SHARED_POINTER, true);
    static final Access WRITE_ORDERED = new Access(true, Place.SHARED_POINTER, true);

    private FileAccesses() {}
}
