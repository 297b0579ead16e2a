package mpjbuf;

/** Makes the space for a {@link Buffer}. */
public abstract class BufferFactory {
    BufferFactory() {}

    /** {@return space for so many bytes} */
    public static RawBuffer create(int bytes) {
        return new RawBuffer() {};
    }

    /** Does nothing: the garbage collector does the work. */
    public static void destroy(RawBuffer space) {}
}
