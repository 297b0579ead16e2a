package dev.verba.tools;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Random;
import mpi.MPI;
import mpi.tool.ToolContext;

/** Names the tools' files, so that no job overwrites another's. */
public final class ReportFiles {
    private static final String TIME = "yyyyMMdd-HHmmss";
    private static final int RANDOM_DIGITS = 4;

    private ReportFiles() {}

    /** {@return a name such as {@code verba-trace-20260131-174502-3fa9}, with no ending} The time is UTC. */
    public static String newName(String tool) {
        // Time zones and formatters take long to load, and every job under a tool would pay for that.
        String time = LocalDateTime.now(ZoneOffset.UTC)
                .withNano(1) // Without a fraction, the text leaves out seconds that are 0.
                .toString()
                .replace("-", "")
                .replace(":", "")
                .replace('T', '-');
        return "verba-" + tool + "-" + time.substring(0, TIME.length()) + "-"
                + HexFormat.of().toHexDigits(new Random().nextLong(), RANDOM_DIGITS);
    }

    /** {@return rank 0's {@link #newName}} Every rank calls it. */
    public static String agreeOnName(ToolContext context, String tool) {
        byte[] name = newName(tool).getBytes(US_ASCII);
        context.world().bcast(name, name.length, MPI.BYTE, 0);
        return new String(name, US_ASCII);
    }

    public static UncheckedIOException cannotWrite(Path file, IOException cause) {
        return new UncheckedIOException(
                file + " cannot be written (" + cause + "). Name another folder in mpi_tools_dir.", cause);
    }
}
