package dev.verba.launcher.options;

import dev.verba.launcher.options.Section.Use;
import dev.verba.launcher.output.OutputStyle;
import dev.verba.launcher.output.RankOutputFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What the options on the ranks' output come down to. */
final class OutputOptions {
    private OutputOptions() {}

    static OutputStyle style(List<Use> uses) {
        boolean tagged = Section.has(uses, Option.TAG_OUTPUT);
        boolean stamped = Section.has(uses, Option.TIMESTAMP_OUTPUT);
        String tag = (stamped ? "%t" : "") + (tagged ? "[%w,%r]" : "") + (stamped || tagged ? "<%s>:" : "");
        String folder = value(uses, Option.OUTPUT_FILES, "");
        String stem = value(uses, Option.OUTPUT_STEM, "");
        String pattern = withoutModifiers(stem).replace("%", "%%") + ".%w.%r.";
        return new OutputStyle(
                value(uses, Option.TAG_PATTERN, tag),
                Section.has(uses, Option.MERGE_OUTPUT),
                stem.isEmpty() ? value(uses, Option.OUT_PATTERN, "") : pattern + "out",
                stem.isEmpty() ? value(uses, Option.ERR_PATTERN, "") : pattern + "err",
                !stem.isEmpty() && !has(stem, "nocopy"),
                folder.isEmpty()
                        ? null
                        : new RankOutputFiles(
                                Path.of(withoutModifiers(folder)), !has(folder, "nocopy"), !has(folder, "nojobid")));
    }

    private static String value(List<Use> uses, Option option, String otherwise) {
        Use given = Section.only(uses, option);
        return given == null ? otherwise : given.value();
    }

    private static String withoutModifiers(String value) {
        return value.replaceFirst("(?i):(nocopy|nojobid)([:,](nocopy|nojobid))?$", "");
    }

    private static boolean has(String value, String modifier) {
        return value.substring(withoutModifiers(value).length())
                .toLowerCase(Locale.ROOT)
                .contains(modifier);
    }
}
