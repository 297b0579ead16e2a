package dev.verba.launcher.options;

import dev.verba.engine.params.Param;
import dev.verba.launcher.program.JavaOptions;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One program of the command line with the options before it, as they were typed. A value is taken whatever it looks
 * like, and the JVM's options may stand among ours.
 */
final class Section {
    static final String SEPARATOR = ":";

    /** One use of an option, under the name that the user gave it. */
    record Use(Option option, String name, List<String> values) {
        String value() {
            return values.getFirst();
        }

        /** {@return its value in lower case, cut at colons and commas} */
        List<String> parts() {
            return List.of(value().strip().toLowerCase(Locale.ROOT).split("\\s*[:,]\\s*", -1));
        }

        UsageException refusal(String allowed) {
            return new UsageException(name + " takes " + allowed + ", not \"" + value() + "\".");
        }

        int number(int min, int max) {
            return Section.number(name, value(), min, max);
        }
    }

    final List<Use> uses = new ArrayList<>();
    final JavaOptions javaOptions = new JavaOptions();

    /** What {@link #javaOptions} was made of. */
    final List<String> javaWords = new ArrayList<>();

    final List<String> programWords = new ArrayList<>();

    /** Takes the words up to the next separator. */
    Section(Deque<String> words, Map<String, Option> byName) {
        while (!words.isEmpty()
                && (words.getFirst().startsWith("-") || words.getFirst().startsWith("@"))) {
            String word = words.getFirst();
            String[] nameAndValue = word.split("=", 2);
            Option option = byName.get(nameAndValue[0]);
            if (JavaOptions.isOption(word) || word.startsWith("@")) {
                List<String> next = words.stream().limit(2).toList();
                int before = words.size();
                javaOptions.take(words);
                javaWords.addAll(next.subList(0, word.startsWith("@") ? 0 : Math.clamp(before - words.size(), 0, 2)));
            } else if (option != null) {
                words.removeFirst();
                uses.addAll(Compounds.plain(use(option, nameAndValue, words)));
            } else if (word.equals("--")) {
                words.removeFirst();
                break;
            } else {
                throw new UsageException("Unknown option " + word + ".");
            }
        }
        while (!words.isEmpty() && !words.getFirst().equals(SEPARATOR)) {
            programWords.add(words.removeFirst());
        }
    }

    private static Use use(Option option, String[] nameAndValue, Deque<String> words) {
        String name = nameAndValue[0];
        List<String> values = new ArrayList<>(List.of(nameAndValue).subList(1, nameAndValue.length));
        if (values.size() > option.arity()) {
            throw new UsageException(name + " takes no value.");
        }
        boolean setsVariable = option == Option.VARIABLE || option == Option.GLOBAL_VARIABLE;
        while (values.size() < option.arity()) {
            if (setsVariable && values.size() == 1 && values.getFirst().contains("=")) {
                values = List.of(values.getFirst().split("=", 2));
            } else if (words.isEmpty()) {
                throw new UsageException(
                        name + " needs " + (option.arity() == 2 ? "a name and a value" : option.label) + ".");
            } else {
                values.add(words.removeFirst());
            }
        }
        if (option == Option.PARAMETER && !Param.isName(values.getFirst())) {
            throw new UsageException("\"" + values.getFirst()
                    + "\" is not a parameter's name. Write --mca NAME VALUE, as in --mca btl self,tcp.");
        }
        return new Use(option, name, values);
    }

    static int number(String name, String text, int min, int max) {
        String digits = text.strip();
        if (!digits.matches("[0-9]{1,18}") || Long.parseLong(digits) < min || Long.parseLong(digits) > max) {
            throw new UsageException(name + " takes a number from " + min + " to " + max + ", not " + text + ".");
        }
        return Integer.parseInt(digits);
    }

    static boolean has(List<Use> uses, Option... options) {
        return uses.stream().anyMatch(use -> List.of(options).contains(use.option));
    }

    /** {@return the use of any of these options among those given, or null} Two that differ are an error. */
    static @Nullable Use only(List<Use> uses, Option... options) {
        Use found = null;
        for (Use use : uses) {
            if (List.of(options).contains(use.option)) {
                if (found != null && !found.values.equals(use.values)) {
                    throw new UsageException(found.name + " " + String.join(" ", found.values) + " and " + use.name
                            + " " + String.join(" ", use.values) + " disagree. Give it only once.");
                }
                found = use;
            }
        }
        return found;
    }
}
