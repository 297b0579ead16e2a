package dev.verba.api.hook;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Tells tools what an {@link MpiCall} method communicates. Each string names the parameter that plays that role, and is
 * empty if none does. By itself, it stands for a call that all ranks make together and that moves none of their data.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Communicates {
    /** As in {@code mpi.tool.Communication}, which lies above this package. */
    enum Kind {
        MESSAGE,
        PROBE,
        PARTITIONED,
        COLLECTIVE,
        ONE_SIDED,
        FILE
    }

    /** As in {@code mpi.tool.Communication}. */
    enum Form {
        BLOCKING,
        NON_BLOCKING,
        PERSISTENT
    }

    /** Which ranks have data in one direction, and in how many blocks. */
    enum Flow {
        NONE,
        /** A probe's: a source and a tag, but no data. */
        ENVELOPE,
        ONE,
        ONE_AT_ROOT,
        ONE_BESIDE_ROOT,
        /** All but an intercommunicator's root group. */
        ONE_FROM_MEMBERS,
        /** A block for each peer. */
        ROW,
        ROW_AT_ROOT,
        /** A block for each rank of the local group. */
        LOCAL_ROW,
        NEIGHBOURS
    }

    /** One direction. A span has its own count and type, and an atomic operation has one item. */
    @interface Side {
        Flow flow();

        String buffer() default "";

        String count() default "";

        String type() default "";

        String peer() default "";

        String tag() default "";
    }

    Kind kind() default Kind.COLLECTIVE;

    Form form() default Form.BLOCKING;

    /** {@return whether all ranks make the call, although its kind is not {@code COLLECTIVE}} */
    boolean together() default false;

    Side sent() default @Side(flow = Flow.NONE);

    Side received() default @Side(flow = Flow.NONE);

    /** {@return the communicator, unless that is the handle on which the method is called} */
    String comm() default "";

    String root() default "";

    String op() default "";

    String partitions() default "";
}
