package dev.verba.mpj;

/** The arithmetic of a program's own {@link Op}. */
public abstract class User_function {
    public User_function() {}

    /** Sets each of so many items of {@code inOut} to {@code in op inOut}, where {@code in} is from the lower ranks. */
    public abstract void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type)
            throws MPIException;
}
