package dev.verba.launcher.hosts;

import java.util.List;

/**
 * The hosts that the user names for one program. Each list has its mentions in order, and may be empty.
 *
 * @param known those of a default hostfile, which count if no others are named
 * @param skipsThisHost whether the launcher's host is to get no rank
 */
public record HostRequest(List<Host> known, List<Host> hostfile, List<Host> list, boolean skipsThisHost) {
    public boolean namesHosts() {
        return !hostfile.isEmpty() || !list.isEmpty();
    }
}
