package dev.verba.launcher.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.launcher.hosts.HostChoice;
import dev.verba.launcher.hosts.HostException;
import dev.verba.launcher.hosts.Mapper;
import dev.verba.launcher.hosts.ThisHost;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.site.Binding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a command line to the host of each rank. Hosts have one letter, 4 processors and 2 sockets; this one is h. */
class PlacementOptionsTest {
    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            P                                           | hhhh
            -np 6 --oversubscribe --allow-run-as-root P | hhhhhh
            --host a:2,b P                              | aab
            -H a:2 -host b:2 -n 3 P                     | aab
            --host=a,b --np=5 P                         | aaabb
            -hosts a,b -n 5 P                           | ababa
            -hosts a,b -ppn 2 -n 6 P                    | aabbaa
            -H a:3,b --map-by node P                    | abaa
            -H a:3,b -bynode -n 6 P                     | abaaab
            -H a:2,b:2 -map-by SLOT:OVERSUBSCRIBE P     | aabb
            -H a:2,b:2 --map-by core --rank-by node P   | abab
            -H a:2,b:2 --map-by node --rank-by slot P   | aabb
            -H a,b --map-by ppr:2:node P                | aabb
            -H a,b --map-by ppr:2:socket:PE=1 P         | aaaabbbb
            -H a:4,b:4 --npernode 2 -n 3 P              | aab
            -H a:4,b:4 -N 1 --prefix /opt/x P           | ab
            -H a:4,b:4 -pernode --use-hwthread-cpus P   | ab
            --map-by slot:PE=2 P                        | hh
            --hostfile FILE P                           | aaaab
            -machinefile FILE -n 8 P                    | aaaaaabb
            -f FILE -n 5 P                              | ababa
            --hostfile FILE --host b P                  | b
            -H a:2,b:2 -n 1 P : -n 2 Q : R              | a:ab:b
            -H a -n 1 P : -H b -n 2 Q                   | a:bb
            """)
    void ranksGoWhereOpenMpiOrMpichPutsThem(String line, String expected) throws IOException {
        assertEquals(expected, place(line));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            -n 5000 P                   | up to 4096 a host
            -H a,b -N 2 -n 5 P          | the hosts take 4
            --hostfile FILE -H b -n 3 P | the hosts take 2
            -H a P : Q                  | no free slot
            -f /no/such/file P          | Cannot read the hostfile /no/such/file
            """)
    void ranksThatDoNotFitAreRefused(String line, String expected) {
        String message = assertThrows(HostException.class, () -> place(line)).getMessage();
        assertTrue(message.contains(expected), message);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            -n 2                                | NODE   | 1
            --bind-to core                      | CORE   | 1
            -bind-to core:overload-allowed      | CORE   | 1
            -bind-to core:2                     | CORE   | 2
            --bind-to=socket                    | SOCKET | 1
            --map-by ppr:1:node:pe=3            | CORE   | 3
            --map-by slot:PE=3 --bind-to none   | NODE   | 1
            """)
    void bindingIsNoneUnlessAskedFor(String line, Unit unit, int count) {
        assertEquals(new Binding(unit, count, false), new MpiexecOptions(line.split(" ")).binding());
    }

    private String place(String line) throws IOException {
        Path file = Files.writeString(folder.resolve("hosts"), "a\nb slots=1 max_slots=2\n");
        Mapper mapper = new Mapper((_, unit) -> unit == Unit.SOCKET ? 2 : 4);
        StringBuilder names = new StringBuilder();
        for (App app : new MpiexecOptions(line.replace("FILE", file.toString()).split(" ")).apps()) {
            names.append(names.isEmpty() ? "" : ":");
            var hosts = HostChoice.of(List.of(), app.hostfile(), app.hostList(), new ThisHost("h", false));
            mapper.place(hosts, app.ranks(), app.mapping()).forEach(host -> names.append(host.name()));
        }
        return names.toString();
    }
}
