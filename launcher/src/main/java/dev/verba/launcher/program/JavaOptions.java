package dev.verba.launcher.program;

import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that the user gives to the ranks' JVMs. */
public final class JavaOptions {
    private static final Set<String> CLASS_PATH = Set.of("-cp", "-classpath", "--class-path");
    private static final Set<String> WITH_VALUE = Set.of(
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--limit-modules",
            "--add-reads",
            "--add-exports",
            "--add-opens",
            "--patch-module",
            "--enable-native-access",
            "--source");
    private static final Set<String> PLAIN = Set.of(
            "-ea",
            "-da",
            "-esa",
            "-dsa",
            "-enableassertions",
            "-disableassertions",
            "-enablesystemassertions",
            "-disablesystemassertions",
            "-verbose",
            "-agentlib",
            "-agentpath",
            "-javaagent",
            "-server",
            "-showversion",
            "-jar",
            "-m",
            "--module",
            "--enable-preview",
            "--illegal-native-access",
            "--sun-misc-unsafe-memory-access",
            "--finalization");

    private final List<String> options = new ArrayList<>();
    private @Nullable String classPath;
    private boolean jar;
    private boolean module;

    /** {@return whether this is one of the JVM's options, which tells it from a mistyped option of ours} */
    public static boolean isOption(String word) {
        String name = name(word);
        return word.startsWith("-X")
                || word.startsWith("-D")
                || CLASS_PATH.contains(name)
                || WITH_VALUE.contains(name)
                || PLAIN.contains(name);
    }

    /** {@return whether the next word is this option's value} */
    public static boolean takesValue(String word) {
        return WITH_VALUE.contains(word) || CLASS_PATH.contains(word);
    }

    /** Takes the option at the front, with its value. An {@code @file} is replaced by the words in it. */
    public void take(Deque<String> words) {
        String word = words.removeFirst();
        String name = name(word);
        if (word.startsWith("@")) {
            ArgumentFile.words(word.substring(1)).reversed().forEach(words::addFirst);
        } else if (name.equals("-m") || name.equals("--module")) {
            words.addFirst(value(word, words)); // It is the program's name.
            module = true;
        } else if (CLASS_PATH.contains(name)) {
            classPath = value(word, words);
        } else if (name.equals("--source")) {
            value(word, words); // Only java's own source mode takes it, and we compile for the running JDK.
        } else if (WITH_VALUE.contains(name)) {
            options.add((name.equals("-p") ? "--module-path" : name) + "=" + value(word, words));
        } else if (word.equals("-jar")) {
            jar = true;
        } else {
            options.add(word);
        }
    }

    /** {@return the system properties that these options set} */
    public Map<String, String> properties() {
        Map<String, String> properties = new HashMap<>();
        for (String option : options) {
            if (option.startsWith("-D")) {
                String[] nameAndValue = option.substring(2).split("=", 2);
                properties.put(nameAndValue[0], nameAndValue.length == 2 ? nameAndValue[1] : "");
            }
        }
        return properties;
    }

    /** {@return every option but the class path and {@code -jar}, each as one word} */
    List<String> list() {
        return List.copyOf(options);
    }

    @Nullable
    String classPath() {
        return classPath;
    }

    boolean saysJar() {
        return jar;
    }

    boolean saysModule() {
        return module;
    }

    boolean isEmpty() {
        return options.isEmpty() && classPath == null && !jar && !module;
    }

    static String name(String option) {
        for (int i = 0; i < option.length(); i++) {
            if (option.charAt(i) == '=' || option.charAt(i) == ':') {
                return option.substring(0, i);
            }
        }
        return option;
    }

    private static String value(String option, Deque<String> rest) {
        int equals = option.indexOf('=');
        if (equals >= 0) {
            return option.substring(equals + 1);
        }
        if (rest.isEmpty()) {
            throw new ProgramException("The option " + option + " needs a value.");
        }
        return rest.removeFirst();
    }
}
