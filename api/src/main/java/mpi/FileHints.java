package mpi;

import dev.verba.engine.file.Tuning;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The hints of a file. Each defaults to what is now in effect. */
final class FileHints {
    private static final int ALL_MAY_READ_AND_WRITE = 0x1B6;
    private static final Pattern NUMBER = Pattern.compile("0*[1-9][0-9]{0,17}");
    private static final Pattern OCTAL = Pattern.compile("0?[0-7]{3}");

    private final Hint<Long> bufferSize;
    private final Hint<Long> nodes;
    private final Hint<Boolean> buffering;
    private final Hint<String> sieving;
    private final Hint<String> pointer;
    private final Hints current;

    FileHints(Tuning tuning, String filename, @Nullable String assertedKinds) {
        bufferSize = number("cb_buffer_size", tuning.bufferBytes(), Tuning.MAX_BUFFER_BYTES);
        nodes = number("cb_nodes", tuning.aggregators(), Integer.MAX_VALUE);
        buffering = Hint.flag("collective_buffering", tuning.twoPhase());
        sieving = word("romio_ds_write", tuning.sieving().name().toLowerCase(Locale.ROOT), "automatic enable disable");
        pointer = word("shared_pointer", tuning.pointerByMessages() ? "messages" : "memory", "memory messages");
        Hint<String> name = new Hint<>("filename", filename, _ -> Optional.empty());
        Hint<String> kinds = new Hint<>(Hint.ASSERTED_KINDS.key(), assertedKinds, _ -> Optional.empty());
        current = Hints.defaults(List.of(bufferSize, nodes, buffering, sieving, pointer, name, kinds));
    }

    Info toInfo(CommState comm) {
        return current.toInfo(comm);
    }

    Tuning with(@Nullable Info info) {
        Hints given = current.with(info);
        return new Tuning(
                given.get(bufferSize).orElseThrow(),
                given.get(nodes).orElseThrow().intValue(),
                given.get(buffering).orElseThrow(),
                Tuning.Sieving.valueOf(given.get(sieving).orElseThrow().toUpperCase(Locale.ROOT)),
                given.get(pointer).orElseThrow().equals("messages"));
    }

    /** {@return the permissions of a new file, before the umask} */
    static int permissions(@Nullable Info info) {
        String given = Info.valueIn(info, "file_perm");
        return given != null && OCTAL.matcher(given.strip()).matches()
                ? Integer.parseInt(given.strip(), 8)
                : ALL_MAY_READ_AND_WRITE;
    }

    private static Hint<Long> number(String key, long now, long most) {
        return new Hint<>(
                key,
                now,
                text -> Optional.of(text.strip())
                        .filter(NUMBER.asMatchPredicate())
                        .map(digits -> Math.min(Long.parseLong(digits), most)));
    }

    private static Hint<String> word(String key, String now, String choices) {
        return new Hint<>(
                key,
                now,
                text -> Optional.of(text.strip().toLowerCase(Locale.ROOT))
                        .filter(List.of(choices.split(" "))::contains));
    }
}
