package dev.verba.launcher.options;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text of {@code mpiexec --help}. */
final class Help {
    private static final int WIDTH = 110;
    private static final int INDENT = 36;

    private static final String HEAD = """
            Usage: mpiexec [OPTION]... [JVM OPTION]... PROGRAM [ARGUMENT]... [: [OPTION]... PROGRAM ...]
            Runs an MPI program as several ranks: on this host, on others through ssh, or on the nodes of the job around it
            in Slurm, PBS, LSF or Grid Engine.
            PROGRAM is a source file, a jar, a main class, java with its options and program, or any command. A lone :
            starts another program in the same job. Options take one dash or two.

            """;

    private static final String FOOT = """

            Examples:
              mpiexec -n 4 examples/Jacobi.java
              mpiexec -n 4 -Xmx2g -cp target/classes com.example.Main input.txt
              mpiexec -n 2 --mca btl self,tcp app.jar
              mpiexec --host a:4,b:4 -x DATA=/scratch app.jar
              mpiexec --hostfile hosts --map-by ppr:2:node --bind-to core java -cp classes Main
              mpiexec -n 1 Master.java : -n 8 Worker.java
              mpiexec -n 4 --timeout 60 --debug-rank 2 app.jar

            Other hosts need Verba and the program at the same paths, a JDK 25, and a login without a prompt. See
            docs/running.md.
            """;

    private Help() {}

    static String text() {
        StringBuilder text = new StringBuilder(HEAD);
        for (Option option : Option.values()) {
            if (!option.help.isEmpty()) {
                String names = "  " + String.join(", ", option.shownNames()) + " " + option.label;
                text.append(names)
                        .append(" ".repeat(Math.max(1, INDENT - names.length())))
                        .append(wrap(option.help, INDENT));
            }
        }
        return text + "\n" + wrap("As in Open MPI or MPICH: " + otherNames(false) + ".", 0) + "\n"
                + wrap("Accepted, with no effect: " + otherNames(true) + ".", 0) + FOOT;
    }

    /** {@return a paragraph that begins in that column} */
    private static String wrap(String words, int indent) {
        return words.replaceAll("(.{1," + (WIDTH - indent) + "})(?: |$)", "$1\n")
                .indent(indent)
                .substring(indent);
    }

    private static String otherNames(boolean harmless) {
        return Stream.of(Option.values())
                .filter(option -> option.isHarmless() == harmless)
                .flatMap(option -> option.otherNames().stream())
                .map(name -> (name.length() == 1 ? "-" : "--") + name)
                .collect(Collectors.joining(", "));
    }
}
