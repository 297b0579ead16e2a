package dev.verba.launcher.options;

import dev.verba.launcher.options.Section.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Open MPI 5's {@code --output} and {@code --runtime-options}, which hold lists of what were options of their own. */
final class Compounds {
    private Compounds() {}

    /** {@return the plain options that this use stands for} */
    static List<Use> plain(Use use) {
        if (use.option() != Option.OUTPUT && use.option() != Option.RUNTIME_OPTIONS) {
            return List.of(use);
        }
        List<Use> uses = new ArrayList<>();
        String copy = use.parts().contains("nocopy") ? ":nocopy" : "";
        for (String item : use.value().split("[:,]", -1)) {
            String[] nameAndValue = item.strip().split("=", 2);
            String value = nameAndValue.length == 2 ? nameAndValue[1] : "";
            String name = nameAndValue[0].toLowerCase(Locale.ROOT);
            Option option = use.option() == Option.OUTPUT ? ofOutput(name, use) : ofRuntime(name, use);
            if (option.arity() > 0 && value.isEmpty()) {
                throw new UsageException(use.name() + " " + name + " needs a value, as in " + name + "=VALUE.");
            } else if (option.arity() > 0) {
                uses.add(new Use(option, use.name(), List.of(option == Option.TIMEOUT ? value : value + copy)));
            } else if (!value.matches("(?i)false|no|0")) {
                uses.add(new Use(option, use.name(), List.of()));
            }
        }
        return uses;
    }

    private static Option ofOutput(String name, Use use) {
        return switch (name) {
            case "tag", "tag-detailed", "tag-fullname", "rank" -> Option.TAG_OUTPUT;
            case "timestamp", "time" -> Option.TIMESTAMP_OUTPUT;
            case "merge-stderr-to-stdout", "merge" -> Option.MERGE_OUTPUT;
            case "directory", "dir" -> Option.OUTPUT_FILES;
            case "file" -> Option.OUTPUT_STEM;
            case "xml", "raw", "nocopy", "copy" -> Option.HARMLESS;
            default -> throw use.refusal("tag, timestamp, merge, dir=FOLDER or file=NAME, and then perhaps :nocopy");
        };
    }

    private static Option ofRuntime(String name, Use use) {
        return switch (name) {
            case "donotlaunch", "do-not-launch" -> Option.DO_NOT_LAUNCH;
            case "timeout" -> Option.TIMEOUT;
            case "show-progress", "report-state-on-timeout", "get-stack-traces", "aggregate-help", "output-proctable" ->
                Option.HARMLESS;
            default -> throw use.refusal("donotlaunch, timeout=SECONDS, or what only changes messages");
        };
    }
}
