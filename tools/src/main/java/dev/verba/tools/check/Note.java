package dev.verba.tools.check;

/**
 * What the tool on one rank tells the tool on another, in the types that {@link NoteCodec} knows. Ranks are those of the
 * world, unless it says otherwise.
 */
sealed interface Note
        permits Note.Sent,
                Note.Withdrawn,
                Note.Arrived,
                Note.Agreed,
                BlockedRank,
                Note.Query,
                Note.Answer,
                Note.Failure,
                Note.Warning,
                Note.Understood {

    /** To a message's destination, ahead of the message that carries this label. */
    record Sent(int label, CheckedEnvelope envelope, String scopeName, DataSignature items, String call)
            implements Note {}

    /** That message was refused or cancelled. */
    record Withdrawn(int label) implements Note {}

    /** To a scope's leader: this rank has called a collective. */
    record Arrived(CollectiveId collectiveId, CollectiveArguments arguments) implements Note {}

    /** From the leader: all have called it, and alike. */
    record Agreed(CollectiveId collectiveId) implements Note {}

    /** From rank 0: does that {@link BlockedRank} still last? */
    record Query(long serial) implements Note {}

    record Answer(long serial, boolean lasts) implements Note {}

    /** To rank 0, which ends the job. */
    record Failure(String text) implements Note {}

    /**
     * To rank 0, which shows it once for all the ranks that gave it.
     *
     * @param infoKey empty, or a key whose being {@link Understood} anywhere makes the warning void
     */
    record Warning(String text, String infoKey) implements Note {}

    record Understood(String infoKey) implements Note {}
}
