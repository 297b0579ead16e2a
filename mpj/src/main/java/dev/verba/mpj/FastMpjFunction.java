package dev.verba.mpj;

/** FastMPJ's {@code User_Function}. The build gives it that name, which not every disk can tell from the other. */
public abstract class FastMpjFunction {
    public FastMpjFunction() {}

    /** As {@link User_function#Call}. */
    public abstract void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type)
            throws MPIException;
}
