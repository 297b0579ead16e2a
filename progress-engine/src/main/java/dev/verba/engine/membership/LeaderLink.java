package dev.verba.engine.membership;

/** The way from one group's leader to another's, while the groups are joined. */
public interface LeaderLink extends AutoCloseable {
    /** {@return what the other leader gives at the same step} */
    byte[] swap(byte[] ours);

    @Override
    default void close() {}
}
