package dev.verba.launcher.output;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the ranks' output is shown and kept. In the patterns, as in MPICH, {@code %r} is the rank, {@code %g} its world
 * from 0, {@code %h} its host and {@code %t} the time. {@code %w} is the world from 1 and {@code %s} the stream.
 *
 * @param tag the pattern that starts each line
 * @param merged whether standard error is shown as standard output
 * @param outFile the pattern of the file that takes a rank's standard output, or empty
 * @param errFile the same for standard error
 * @param copied whether what goes to those two is shown as well
 */
public record OutputStyle(
        String tag,
        boolean merged,
        String outFile,
        String errFile,
        boolean copied,
        @Nullable RankOutputFiles files) {
    /** One stream of one rank. */
    public record Source(int world, int rank, String host, String stream) {
        public String fill(String pattern) {
            return pattern.isEmpty()
                    ? pattern
                    : FIELD.matcher(pattern).replaceAll(field -> Matcher.quoteReplacement(value(field.group())));
        }

        private String value(String field) {
            return switch (field) {
                case "%r" -> Integer.toString(rank);
                case "%g" -> Integer.toString(world - 1);
                case "%w" -> Integer.toString(world);
                case "%h", "%p" -> host;
                case "%s" -> stream;
                case "%t" -> LocalDateTime.now(ZoneId.systemDefault()).format(Time.FORMAT);
                default -> "%";
            };
        }
    }

    private static final Pattern FIELD = Pattern.compile("%[rgwhpst%]");

    /** A class of its own, so that only a job with timestamps loads the JDK's calendars. */
    private static final class Time {
        static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US);
    }
}
