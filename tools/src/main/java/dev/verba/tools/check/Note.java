package dev.verba.tools.check;

import java.util.List;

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
                Note.Trial,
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

    /**
     * From rank 0, to the ranks of a deadlock over collectives that buffering would break: hold nothing more, so that it shows
     * whether the absent ranks come after all. One of the findings then ends the job.
     *
     * @param awaited the collectives that this rank waits in
     */
    record Trial(List<CollectiveId> awaited, String ifTheyCome, String ifTheyDoNot) implements Note {}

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
