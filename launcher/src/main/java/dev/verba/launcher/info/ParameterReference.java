package dev.verba.launcher.info;

import dev.verba.engine.params.Param;
import java.util.Collection;

/** Writes {@code docs/parameters.md} from the declarations. */
final class ParameterReference {
    private static final String HEAD = """
            # Parameters

            <!-- Generated. To change it, edit the declarations and run: bin/verba-info --markdown >docs/parameters.md -->

            [Running programs](running.md#parameters) says how to set these, and which source wins.
            `bin/verba-info` shows the value of each on your host, and where it came from.

            A size in bytes may end in `k`, `m` or `g`, for powers of 1,024. As in Open MPI, a number that starts with
            `0x` is hexadecimal and one that starts with `0` is octal, and `yes`, `no`, `1` and `0` also mean true and false.

            | Name | Default | Allowed | Meaning |
            |---|---|---|---|
            """;

    private ParameterReference() {}

    static String markdown(Collection<Param<?>> parameters) {
        StringBuilder page = new StringBuilder(HEAD);
        for (Param<?> param : parameters) {
            String byDefault = param.defaultText().isEmpty() ? "empty" : "`" + param.defaultText() + "`";
            page.append("| `%s` | %s | %s | %s |\n"
                    .formatted(param.name(), byDefault, cell(param.allowed()), cell(param.help())));
        }
        return page.toString();
    }

    private static String cell(String text) {
        return text.strip().replace('\n', ' ').replace("|", "\\|").replace("<", "\\<");
    }
}
