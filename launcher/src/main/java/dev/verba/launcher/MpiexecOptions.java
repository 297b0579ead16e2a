package dev.verba.launcher;

import static dev.verba.launcher.job.Placement.MAX_RANKS_ON_A_HOST;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import dev.verba.launcher.program.JavaOptions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;

/** The command line of {@code mpiexec}. Built by hand, because picocli's annotations cost every job start-up time. */
final class MpiexecOptions {

    private final JavaOptions javaOptions = new JavaOptions();
    private final List<String> programWords = new ArrayList<>();
    private final Map<String, String> variables = new HashMap<>();
    private final CommandLine parser = new CommandLine(describe())
            .setExpandAtFiles(false)
            .setPosixClusteredShortOptionsAllowed(false)
            .setUnmatchedOptionsArePositionalParams(true);

    /**
     * Parses the arguments.
     *
     * @throws ParameterException if they are wrong
     */
    MpiexecOptions(String... args) {
        parser.parseArgs(args);
        if (programWords.isEmpty() && !parser.isUsageHelpRequested() && !parser.isVersionHelpRequested()) {
            throw wrong("Name the program to run.");
        }
        if (ranks() < 1 || ranks() > MAX_RANKS_ON_A_HOST) {
            throw wrong("The number of ranks must be from 1 to " + MAX_RANKS_ON_A_HOST + ", not " + ranks() + ".");
        }
        if (timeoutSeconds() < 0) {
            throw wrong("--timeout takes a number of seconds, or 0 for no limit, not " + timeoutSeconds() + ".");
        }
    }

    /** {@return whether the user asked for help or the version, which it has then printed} */
    boolean printedHelp() {
        return CommandLine.printHelpIfRequested(parser.getParseResult());
    }

    int ranks() {
        return parser.getParseResult()
                .matchedOptionValue("-n", Runtime.getRuntime().availableProcessors());
    }

    int timeoutSeconds() {
        return parser.getParseResult().matchedOptionValue("--timeout", 0);
    }

    boolean tagOutput() {
        return parser.getParseResult().hasMatchedOption("--tag-output");
    }

    /** {@return what {@code -x} and {@code --mca} add to the ranks' environment} */
    Map<String, String> variables() {
        return variables;
    }

    JavaOptions javaOptions() {
        return javaOptions;
    }

    /** {@return the program's name and all that follows it} */
    List<String> programWords() {
        return programWords;
    }

    private CommandSpec describe() {
        CommandSpec spec = CommandSpec.create().name("mpiexec");
        spec.version("Verba MPI " + Mpiexec.class.getPackage().getImplementationVersion());
        spec.usageMessage()
                .customSynopsis("mpiexec [OPTION]... [JVM OPTION]... PROGRAM [ARGUMENT]...")
                .description("Runs an MPI program as several ranks on this host.")
                .sortOptions(false)
                .footer(
                        "%nExamples:",
                        "  mpiexec -n 4 examples/Jacobi.java",
                        "  mpiexec -n 4 -Xmx2g -cp target/classes com.example.Main input.txt",
                        "  mpiexec -n 2 --mca btl self,tcp app.jar",
                        "  mpiexec -np 4 java -cp classes Main",
                        "%nverba-info lists the parameters that --mca sets.");
        spec.addOption(option("N", "The number of ranks. Default: one for each core.", "-n", "-np", "--np")
                .type(int.class)
                .build());
        spec.addOption(option("NAME VALUE", "Sets a parameter.", "--mca", "-mca")
                .type(List.class)
                .hideParamSyntax(true)
                .parameterConsumer((words, _, _) -> takeParameter(words))
                .build());
        spec.addOption(option("NAME[=VALUE]", "Sets a variable in the ranks, which also inherit all of ours.", "-x")
                .type(List.class)
                .parameterConsumer((words, _, _) -> takeVariable(words))
                .build());
        spec.addOption(option("SECONDS", "Ends the job, with status 110, after this long.", "--timeout", "-timeout")
                .type(int.class)
                .build());
        spec.addOption(flag("Starts each line with its rank and stream.", "--tag-output", "-tag-output")
                .build());
        spec.addOption(flag("No effect: more ranks than cores are always allowed.", "--oversubscribe", "-oversubscribe")
                .build());
        spec.addOption(flag("No effect: root may always run jobs.", "--allow-run-as-root")
                .build());
        spec.addOption(flag("Shows this help.", "-h", "--help").usageHelp(true).build());
        spec.addOption(
                flag("Shows the version.", "-V", "--version").versionHelp(true).build());
        spec.addPositional(PositionalParamSpec.builder()
                .paramLabel("PROGRAM")
                .description("A source file, a jar, a main class, java with its options and program, or any command.")
                .type(List.class)
                .index("0..*")
                .hideParamSyntax(true)
                .parameterConsumer((words, _, _) -> takeJavaOptionOrProgram(words))
                .build());
        return spec;
    }

    private static OptionSpec.Builder option(String label, String help, String... names) {
        return OptionSpec.builder(names).paramLabel(label).description(help);
    }

    private static OptionSpec.Builder flag(String help, String... names) {
        return OptionSpec.builder(names).description(help);
    }

    /** Takes the words as they are, since a value may look like an option. */
    private void takeParameter(Stack<String> words) {
        if (words.size() < 2) {
            throw wrong("--mca needs a name and a value.");
        }
        String name = words.pop();
        if (!Param.isName(name)) {
            throw wrong(
                    "\"" + name + "\" is not a parameter's name. Write --mca NAME VALUE, as in --mca btl self,tcp.");
        }
        if (variables.put(Params.COMMAND_LINE_PREFIX + name.toLowerCase(Locale.ROOT), words.pop()) != null) {
            throw wrong("--mca " + name + " is given twice. Give it once; a list is written with commas.");
        }
    }

    private void takeVariable(Stack<String> words) {
        String[] nameAndValue = (words.isEmpty() ? "" : words.pop()).split("=", 2);
        if (nameAndValue[0].isEmpty()) {
            throw wrong("-x needs NAME or NAME=VALUE.");
        }
        String value = nameAndValue.length == 2 ? nameAndValue[1] : System.getenv(nameAndValue[0]);
        if (value != null) {
            variables.put(nameAndValue[0], value);
        }
    }

    /** Gets every word that is not an option of ours. The first that is not the JVM's either is the program. */
    private void takeJavaOptionOrProgram(Stack<String> stack) {
        Deque<String> words = new ArrayDeque<>(stack.reversed());
        String word = words.getFirst();
        stack.clear();
        if (JavaOptions.isOption(word) || word.startsWith("@")) {
            javaOptions.take(words);
            stack.addAll(words.reversed());
        } else if (word.startsWith("-")) {
            throw wrong("Unknown option " + word + ".");
        } else {
            programWords.addAll(words);
        }
    }

    private ParameterException wrong(String message) {
        return new ParameterException(parser, message);
    }
}
