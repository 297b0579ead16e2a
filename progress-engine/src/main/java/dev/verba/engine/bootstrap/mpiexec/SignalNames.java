package dev.verba.engine.bootstrap.mpiexec;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The signals that {@code mpiexec} can forward. The rest end it, or are its JVM's own. */
final class SignalNames {
    static final String USUAL = "USR1, USR2, ALRM, ABRT, URG, TSTP, CONT";
    static final String OPTIONAL = "XCPU, XFSZ, VTALRM, PROF, WINCH, IO, PWR, SYS, TRAP";

    /** Linux's numbers for the two lists, in their order. */
    private static final String NUMBERS = "10, 12, 14, 6, 23, 20, 18, 24, 25, 26, 27, 28, 29, 30, 31, 5";

    private SignalNames() {}

    /** {@return the usual ones and those in the list, by their names without "SIG"} */
    static List<String> forwarded(String list) {
        List<String> known = split(USUAL + "," + OPTIONAL);
        List<String> names = split(USUAL);
        List<String> words = split(list.toUpperCase(Locale.ROOT));
        if (words.equals(List.of("NONE")) || words.equals(List.of("ALL"))) {
            return words.contains("ALL") ? known : List.of();
        }
        for (String word : words) {
            int index = Math.max(
                    known.indexOf(word.startsWith("SIG") ? word.substring("SIG".length()) : word),
                    split(NUMBERS).indexOf(word));
            if (index < 0) {
                throw new IllegalArgumentException(word + " cannot be forwarded");
            }
            names.add(known.get(index));
        }
        return names;
    }

    private static List<String> split(String list) {
        List<String> words = new ArrayList<>();
        for (String word : list.split(",", -1)) {
            if (!word.isBlank()) {
                words.add(word.strip());
            }
        }
        return words;
    }
}
