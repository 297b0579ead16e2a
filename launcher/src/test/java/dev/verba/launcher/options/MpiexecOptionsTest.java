package dev.verba.launcher.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.params.Params;
import dev.verba.launcher.hosts.Host;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpiexecOptionsTest {
    @Test
    void oursAndTheJvmsOptionsMix() {
        MpiexecOptions options = new MpiexecOptions(
                "-Da=b=c -x A=1 --mca BTL ^shm --add-opens m/p=x -np 3 -mca k -n -x B= --timeout=9 -Dd Main x"
                        .split(" "));
        assertEquals(3, options.apps().getFirst().ranks());
        assertEquals(9, options.timeoutSeconds());
        assertEquals(
                Map.of("a", "b=c", "d", ""),
                options.apps().getFirst().javaOptions().properties());
        assertEquals(
                Map.of(
                        "A",
                        "1",
                        "B",
                        "",
                        Params.COMMAND_LINE_PREFIX + "btl",
                        "^shm",
                        Params.COMMAND_LINE_PREFIX + "k",
                        "-n"),
                options.apps().getFirst().variables());
        assertEquals(List.of("Main", "x"), options.apps().getFirst().words());
    }

    @Test
    void variablesAndParametersReachEveryProgramButEnvOnlyItsOwn() {
        List<App> apps = new MpiexecOptions(
                        "-x A=b=c -genv G=1 -env E 1 --tool a,b P -n : -x A=own -genv H 2 --tool c -wdir w Q"
                                .split(" "))
                .apps();
        String tools = Params.COMMAND_LINE_PREFIX + "mpi_tools";
        assertEquals(
                Map.of("A", "b=c", "G", "1", "H", "2", "E", "1", tools, "a,b,c"),
                apps.get(0).variables());
        assertEquals(
                Map.of("A", "own", "G", "1", "H", "2", tools, "a,b,c"),
                apps.get(1).variables());
        assertEquals(List.of("P", "-n"), apps.get(0).words());
        assertEquals("w", apps.get(1).folder().toString());
    }

    @Test
    void theHelpNamesEveryOption() {
        List<String> words = List.of(new MpiexecOptions("-help").information().split("[\\s,.]+", -1));
        for (Option option : Option.values()) {
            for (String name : option.allNames()) {
                String bare = name.replaceFirst("--?", "");
                assertTrue(words.contains("-" + bare) || words.contains("--" + bare), name);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 2                             | Name the program
            -n 0 Main                        | from 1 to 1048576, not 0
            -n 99999999999 Main              | from 1 to 1048576
            -n two Main                      | not two
            -n 2 -np 3 Main                  | only once
            --timeout -1 Main                | --timeout
            --mca btl tcp -mca BTL shm Main  | given twice
            --mca btl=tcp Main               | Write --mca NAME VALUE
            --mca btl                        | needs a name and a value
            -x =1 Main                       | -x needs
            --map-by rack Main               | --map-by takes slot, node
            --map-by ppr:0:node Main         | not 0
            --bind-to core:tight Main        | --bind-to takes none
            -N 1 -ppn 2 Main                 | given twice
            --tag-output=yes Main            | takes no value
            --debug-rank 2 Main              | from 0 to 1, not 2
            --tool a --mca mpi_tools b Main  | given twice
            Main :                           | each side
            --frobnicate Main                | Unknown option --frobnicate
            """)
    void aMistakeIsNamed(String line, String expected) {
        String message = assertThrows(UsageException.class, () -> {
                    MpiexecOptions options = new MpiexecOptions(line.split(" "));
                    options.apps().getFirst().placing().binding(new Host("a", 1));
                    options.timeoutSeconds();
                    options.debugRank(2);
                })
                .getMessage();
        assertTrue(message.contains(expected), message);
    }

    @Property(seed = "1", tries = 200)
    void nothingAfterTheProgramIsTouched(@ForAll("arguments") List<String> arguments) {
        List<String> program =
                Stream.concat(Stream.of("Main"), arguments.stream()).toList();
        MpiexecOptions options = new MpiexecOptions(
                Stream.concat(Stream.of("-n", "2"), program.stream()).toArray(String[]::new));
        assertEquals(program, options.apps().getFirst().words());
        assertEquals(2, options.apps().getFirst().ranks());
    }

    @Provide
    Arbitrary<List<String>> arguments() {
        return Arbitraries.of(
                        "", " ", "-n", "--", "--mca", "-h", "@pom.xml", "@@", "\"q\"", "-Dx=y", "${user.home}", "::")
                .list()
                .ofMaxSize(6);
    }
}
