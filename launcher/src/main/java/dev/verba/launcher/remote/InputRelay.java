package dev.verba.launcher.remote;

import dev.verba.launcher.output.Sink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Copies the launcher's standard input to a rank on another host. */
final class InputRelay {
    private static final int PIECE_BYTES = 32 << 10;
    private static final int NAP_MILLIS = 50;

    private InputRelay() {}

    static void start(Sink rank) {
        Thread.ofPlatform().daemon().name("verba-input").start(() -> copy(rank));
    }

    @SuppressWarnings("EmptyCatch") // input that cannot be read has ended
    private static void copy(Sink rank) {
        byte[] piece = new byte[PIECE_BYTES];
        try (rank) {
            boolean terminal = isTerminal();
            while (true) {
                while (terminal && isInBackground()) {
                    Thread.sleep(NAP_MILLIS);
                }
                int count = System.in.read(piece);
                if (count < 0) {
                    return;
                }
                rank.write(piece, count);
            }
        } catch (IOException | InterruptedException _) {
        }
    }

    private static boolean isTerminal() throws IOException {
        Path input = Path.of("/proc/self/fd/0");
        return Files.isSymbolicLink(input)
                && Files.readSymbolicLink(input).toString().matches("/dev/(pts/|tty).*");
    }

    /** Reading the terminal from the background would stop the launcher, even if the rank wants no input. */
    private static boolean isInBackground() throws IOException {
        String stat = Files.readString(Path.of("/proc/self/stat"));
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        String ownGroup = fields[2];
        String foregroundGroup = fields[5];
        return !foregroundGroup.equals("-1") && !foregroundGroup.equals(ownGroup);
    }
}
