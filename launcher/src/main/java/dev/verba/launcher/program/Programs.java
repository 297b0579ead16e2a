package dev.verba.launcher.program;

import java.util.ArrayList;
import java.util.List;

/** Takes programs apart and puts them together again, whatever their form. */
public final class Programs {
    /** Stands for the launcher's own {@code java}, which another host may have in another place. */
    private static final String OWN_JAVA = "";

    private Programs() {}

    /** {@return the program as lists of words, from which {@link #unpack} makes it again on another host} */
    public static List<List<String>> pack(Program program) {
        return switch (program) {
            case Executable command -> List.of(List.of(command.classPath()), command.words());
            case JavaProgram main -> {
                String java = main.java().equals(ProgramResolver.ownJava()) ? OWN_JAVA : main.java();
                yield List.of(
                        List.of(main.classPath(), java, main.inheritedOptions(), main.mainClass()),
                        main.arguments(),
                        main.options());
            }
        };
    }

    public static Program unpack(List<List<String>> lists) {
        List<String> head = lists.getFirst();
        if (head.size() == 1) {
            return new Executable(lists.get(1), head.getFirst());
        }
        String java = head.get(1).equals(OWN_JAVA) ? ProgramResolver.ownJava() : head.get(1);
        return new JavaProgram(java, lists.get(2), head.get(2), head.get(0), head.get(3), lists.get(1));
    }

    /** {@return the program with one more option for its JVM, or for any that it starts if it is a command} */
    public static Program withJavaOption(Program program, String option) {
        return switch (program) {
            case Executable command -> {
                String script = "export JDK_JAVA_OPTIONS=\"${JDK_JAVA_OPTIONS:-} $0\"; exec \"$@\"";
                List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", script, option));
                words.addAll(command.words());
                yield new Executable(words, command.classPath());
            }
            case JavaProgram main -> {
                List<String> options = new ArrayList<>(main.options());
                options.add(option);
                yield new JavaProgram(
                        main.java(),
                        options,
                        main.inheritedOptions(),
                        main.classPath(),
                        main.mainClass(),
                        main.arguments());
            }
        };
    }
}
