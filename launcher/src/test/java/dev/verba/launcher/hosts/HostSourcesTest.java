package dev.verba.launcher.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Host lists, hostfiles and allocations, on a host called here.site. */
class HostSourcesTest {
    private static final ThisHost HERE = new ThisHost("here.site", false);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            localhost,localhost,localhost | here.site=3
            here,HERE.site:2,here.other   | here.site=3 here.other=1
            node.a,node.b                 | node.a=1 node.b=1
            a:2,b,A:3,                    | a=5 b=1
            ann@a,a,x@corp.org@b:2        | ann@a=2 x@corp.org@b=2
            nobody@localhost              | nobody@localhost=1
            a:*,b:auto,c:0                | a=-1 b=-1 c=0
            fd01::2,[fd01::3]:4,10.0.0.1:2 | fd01::2=1 fd01::3=4 10.0.0.1=2
            """)
    void aListGivesASlotForEachMention(String list, String expected) {
        assertEquals(expected, show(choose(List.of(), List.of(), HostList.parse(list), HERE)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a slots=2\\nb slots=4 max_slots=8                  | a=2 b=4
            \uFEFF\\r\\n\\ta\\tSLOTS = 2 \\r\\n\\r\\nb:4\\r\\n | a=2 b=4
            a:2 binding=user:0,1 user=ann# c\\n// d\\nb        | ann@a=2 b=-1
            a /* x\\nc */\\nb max-slots=3                      | a=-1 b=3
            a\\na\\nb\\na\\nb                                  | a=3 b=2
            """)
    void aHostfileMayBeOpenMpisOrMpichs(String text, String expected) {
        List<Host> hosts = Hostfile.parse(text.translateEscapes(), "f", Host.CORES);
        assertEquals(expected, show(choose(List.of(), hosts, List.of(), HERE)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a\\nb slot=2          | f, line 2: "slot=2" is not understood
            a b                   | one host
            a slots=two           | not "two"
            a:-1                  | not "-1"
            a slots=5000          | from 0 to 4096
            a:2 slots=3           | disagree
            a slots=3 max_slots=2 | more than max_slots
            a slots=1 slots=1     | twice
            -v                    | not a host
            a user=-v             | not a user
            a port=0              | from 1 to 65535
            a;b                   | not a host
            a /* b                | never closes
            // nothing            | names no host
            a\\0                  | UTF-8
            """)
    void aWrongHostfileIsRefusedWithTheCause(String text, String expected) {
        refused(expected, () -> Hostfile.parse(text.translateEscapes(), "f", 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n[08-10,7],gpu5 | 4(x2),1,2(x2) |       | n08=4 n09=4 n10=1 n7=2 gpu5=2
            r[0-1]b[0-1]x   | 1(x4)         | 8(x4) | r0b0x=1 r0b1x=1 r1b0x=1 r1b1x=1
            a,b             | 1             | 8,4   | a=8 b=4
            a               |               |       | a=-1
            """)
    void slurmsListsAreExpanded(String nodes, String tasks, String cpus, String expected) {
        assertEquals(expected, show(slurm(nodes, tasks, cpus)));
    }

    @Test
    void aWrongOrHugeAllocationIsRefused() {
        refused("makes no sense", () -> slurm("n[3-1]", null, null));
        refused("makes no sense", () -> slurm("n[1", null, null));
        refused("makes no sense", () -> slurm("n", "2(x)", null));
        refused("limit", () -> slurm("n[0-999999999999]", null, null));
        refused("limit", () -> slurm("n[0-999]m[0-999]", null, null));
    }

    @Test
    void eachSourceOnlyNarrowsTheOneBefore() {
        List<Host> allocation = slurm("here,b,c", "2,3,4", null);
        List<Host> file = Hostfile.parse("c.site\nlocalhost slots=1", "f", Host.CORES);
        assertEquals("c=4 here.site=1", show(choose(allocation, file, List.of(), HERE)));
        assertEquals("c=2", show(choose(allocation, file, HostList.parse("c:2"), HERE)));
        refused("b is not in the hostfile", () -> choose(allocation, file, HostList.parse("b"), HERE));
        refused("d is not in the Slurm allocation", () -> choose(allocation, List.of(), HostList.parse("d"), HERE));
        refused("two users", () -> choose(List.of(), List.of(), HostList.parse("x@a,y@a"), HERE));
    }

    @Test
    void thisHostsAddressIsThisHost() {
        ThisHost here = new ThisHost("here", true);
        assertEquals("here=2", show(choose(List.of(), List.of(), HostList.parse("127.0.0.1,here"), here)));
    }

    private static List<Host> choose(List<Host> allocation, List<Host> file, List<Host> list, ThisHost here) {
        return Host.merge(new HostChoice(new Allocation(Scheduler.SLURM, allocation, Map.of()), here)
                .of(new HostRequest(List.of(), file, list, false), Set.of()));
    }

    private static List<Host> slurm(String nodes, String tasks, String cpus) {
        return SlurmAllocation.hosts(Map.of(
                "SLURM_JOB_NODELIST", nodes,
                "SLURM_TASKS_PER_NODE", tasks == null ? "" : tasks,
                "SLURM_JOB_CPUS_PER_NODE", cpus == null ? "" : cpus));
    }

    private static void refused(String expected, Executable call) {
        String message = assertThrows(HostException.class, call).getMessage();
        assertTrue(message.contains(expected), message);
    }

    private static String show(List<Host> hosts) {
        return hosts.stream()
                .map(host -> (host.user().isEmpty() ? "" : host.user() + "@") + host.name() + "=" + host.slots())
                .collect(Collectors.joining(" "));
    }
}
