package dev.verba.launcher.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One line is a {@code --host} list; two are Slurm's nodes and their tasks. Each is refused or gives usable hosts. */
public final class HostListFuzz {
    private static final int RANKS = 7;

    private HostListFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String[] lines = new String(input, UTF_8).split("\n", 2);
        try {
            checkUsable(
                    lines.length == 1
                            ? HostList.parse(lines[0])
                            : SlurmAllocation.hosts(
                                    Map.of("SLURM_JOB_NODELIST", lines[0], "SLURM_TASKS_PER_NODE", lines[1])));
        } catch (HostException _) {
            // Refused.
        }
    }

    /** Nothing in a name can be taken for an option or a second word, and no host gets more ranks than it may. */
    static void checkUsable(List<Host> mentions) {
        for (Host host : mentions) {
            assertTrue(host.name().matches("[^-\\s]\\S*") && host.user().matches("([^-\\s]\\S*)?"), host::toString);
            assertTrue(host.slots() >= Host.CORES && host.slots() <= host.maxSlots(), host::toString);
        }
        try {
            List<Host> hosts = new HostChoice(Allocation.NONE, new ThisHost("here", false))
                    .of(new HostRequest(List.of(), mentions, List.of(), false), Set.of());
            for (Mapping.Deal deal : Mapping.Deal.values()) {
                Mapping mapping = Mapping.of(deal, Mapping.Slots.USUAL);
                List<Host> placed = new Mapper((_, _) -> 2, Map.of()).place(hosts, RANKS, mapping);
                assertEquals(RANKS, placed.size());
                placed.forEach(host -> assertTrue(Collections.frequency(placed, host) <= host.maxSlots()));
            }
        } catch (HostException _) {
            // The ranks do not fit, or a host has two users.
        }
    }
}
