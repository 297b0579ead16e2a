package dev.verba.tools.check;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The state of a rank in which no thread can act until another rank does.
 *
 * @param serial tells it from the rank's other reports
 * @param notesSent how many notes about messages it has sent to each rank
 * @param notesRead how many it has read from each
 * @param unwanted the keys of the messages to it that none of its pending receives matches
 * @param collectivesEntered how many collective calls it has made in each scope that it knows
 */
record BlockedRank(
        long serial,
        List<Wait> waits,
        Map<Integer, Long> notesSent,
        Map<Integer, Long> notesRead,
        Set<Long> unwanted,
        Map<Long, Long> collectivesEntered)
        implements Note {

    /**
     * One thread's call.
     *
     * @param anyWillDo whether it returns when one need is met, and not only when all are
     */
    record Wait(String call, boolean anyWillDo, List<Need> needs) {}

    BlockedRank numbered(long newSerial) {
        return new BlockedRank(newSerial, waits, notesSent, notesRead, unwanted, collectivesEntered);
    }
}
