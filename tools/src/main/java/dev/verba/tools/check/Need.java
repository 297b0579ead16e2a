package dev.verba.tools.check;

import java.util.List;

/**
 * Something that a waiting thread needs another rank to do.
 *
 * @param ranks those that could do it
 * @param scope for a collective, that of its {@link CollectiveId}
 * @param number the number of a collective in its scope, or a receipt's {@link MessageTracker#key}
 * @param call for a collective of the program's, its operation and line; otherwise empty
 * @param artificial whether the library, left to itself, would perhaps not wait
 * @param text what is needed; for a collective, what follows the ranks that have not come
 * @param nearMisses messages that were sent and do not quite match
 */
record Need(
        Kind kind,
        List<Integer> ranks,
        long scope,
        long number,
        String call,
        boolean artificial,
        String text,
        List<String> nearMisses) {
    enum Kind {
        /** One of the ranks must send. */
        MESSAGE,
        /** The rank must receive. */
        RECEIPT,
        /** All the ranks must call a collective. */
        COLLECTIVE
    }

    boolean isForProgramsCollective() {
        return !call.isEmpty();
    }
}
