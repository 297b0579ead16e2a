package dev.verba.engine.memory;

/** A range of memory that a device or a peer may reach, until it is released. */
public interface Registration {
    /** For memory that needs no registering. */
    Registration NONE = new Registration() {
        @Override
        public long key() {
            return 0;
        }

        @Override
        public void release() {}
    };

    /** {@return what names this range to its transport, here or on the peer} */
    long key();

    /** Call once, when nothing uses the range any more. */
    void release();
}
