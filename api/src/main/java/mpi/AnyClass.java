package mpi;

/**
 * Turns off the filter of one call on objects, when {@code AnyClass.class} is among its expected classes. The sender can
 * then make this rank run code of any serialisable class on its class path, so use it only among ranks that trust each other.
 */
public final class AnyClass {
    private AnyClass() {}
}
