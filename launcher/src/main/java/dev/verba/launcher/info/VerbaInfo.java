package dev.verba.launcher.info;

import dev.verba.engine.params.ParamCatalog;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.launcher.program.Api;
import dev.verba.launcher.program.ProgramResolver;
import java.io.IOException;
import java.util.List;

/** The command {@code verba-info}. Its script sets the property {@code verba.library} to the library's class path. */
public final class VerbaInfo {
    private static final int STATUS_BAD_PARAMETER = 2;

    private static final String HELP = """
            Usage: verba-info [OPTION]...
            Shows which transports this host can use and why, and each parameter's value and origin.
              --classpath         Prints only the library's class path.
              --disni-classpath   Prints only the class path that runs DiSNI programs.
              --java              Prints only the java in use.
              --java-options [N] [JVM OPTION]...
                                  Prints only the JVM options that mpiexec would give each of N ranks on this host.
              --mpj-home          Prints only the folder that stands in for MPJ Express, as MPJ_HOME.
              --markdown          Prints only the parameters' reference, docs/parameters.md.
              -h, --help          Shows this help.

            Examples:
              verba-info
              VERBA_MCA_btl=self,rdma verba-info
              java -cp "$(verba-info --classpath):classes" Main
              verba-info --java-options 8 >jvm.args; srun java @jvm.args -cp ... Main
            """;

    /** In the order in which they print. */
    private static final List<String> OPTIONS =
            List.of("--classpath", "--disni-classpath", "--java", "--mpj-home", "--markdown");

    private VerbaInfo() {}

    public static void main(String[] args) {
        System.exit(args.length == 0 ? report() : print(List.of(args)));
    }

    private static int print(List<String> asked) {
        if (asked.contains("-h") || asked.contains("--help")) {
            System.out.print(HELP);
            return 0;
        }
        if (asked.getFirst().equals("--java-options")) {
            return printJavaOptions(asked.subList(1, asked.size()));
        }
        for (String word : asked) {
            if (!OPTIONS.contains(word)) {
                System.err.print("Unknown option: '" + word + "'\n" + HELP);
                return STATUS_BAD_PARAMETER;
            }
        }
        String library = System.getProperty("verba.library");
        try {
            for (String option : OPTIONS.stream().filter(asked::contains).toList()) {
                switch (option) {
                    case "--classpath" -> System.out.println(library);
                    case "--disni-classpath" -> System.out.println(DisniClassPath.beside(library));
                    case "--mpj-home" -> System.out.println(Api.mpjHome());
                    case "--java" -> System.out.println(ProgramResolver.ownJava());
                    default ->
                        System.out.print(ParameterReference.markdown(
                                ParamCatalog.declared().values()));
                }
            }
            return 0;
        } catch (IOException e) {
            System.err.println("verba-info: cannot list DiSNI's jars: " + e);
            return 1;
        }
    }

    private static int printJavaOptions(List<String> words) {
        try {
            System.out.print(JavaOptionsFile.of(words, System.getenv(), System.getProperty("verba.library")));
            return 0;
        } catch (IllegalArgumentException e) {
            System.err.println("verba-info: " + e.getMessage());
            return STATUS_BAD_PARAMETER;
        }
    }

    private static int report() {
        try {
            Params params = Params.load();
            List<String> warnings = params.validate();
            System.out.print(HostReport.of(params));
            warnings.forEach(warning -> System.err.println("verba-info: " + warning));
            return 0;
        } catch (ParamException e) {
            System.err.println("verba-info: " + e.getMessage());
            return STATUS_BAD_PARAMETER;
        }
    }
}
