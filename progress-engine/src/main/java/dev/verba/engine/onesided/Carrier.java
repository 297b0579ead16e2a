package dev.verba.engine.onesided;

/** A way of getting accesses to their targets. */
interface Carrier {
    /** Checks what could still go wrong, before anything is started. */
    default void prepare(Access access) {}

    /** Does an access that moves data, if that takes no waiting. {@return whether it has} */
    default boolean tryAtOnce(Access access) {
        return false;
    }

    /** Does the access, or launches the parts that will. It may wait. */
    void carry(Access access);

    /** Fails the parts that wait for a dead target, where no message would. */
    default void abandonTheDead() {}

    /** No rank has an access under way, or will make one. */
    void close();
}
