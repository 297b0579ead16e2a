package dev.verba.launcher.output;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Files that the user has named for the ranks' output. Several ranks may share one, and their lines do not mix. */
public final class NamedFiles {
    private final Map<Path, LineMerger> mergers = new HashMap<>();

    /** {@return a sink for the file, which is emptied at its first use, and for {@code copy} if there is one} */
    public Sink open(Path file, Supplier<String> tags, @Nullable Sink copy) throws IOException {
        LineMerger merger = mergers.get(file);
        if (merger == null) {
            Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
            merger = new LineMerger(new BufferedOutputStream(appending(Files.write(file, new byte[0]))));
            mergers.put(file, merger);
        }
        Sink kept = merger.writer(tags);
        return copy == null
                ? kept
                : new Sink() {
                    @Override
                    public void write(byte[] bytes, int length) throws IOException, InterruptedException {
                        kept.write(bytes, length);
                        copy.write(bytes, length);
                    }

                    @Override
                    public void close() {
                        kept.close();
                        copy.close();
                    }
                };
    }

    /** Opens the file each time, so that thousands of ranks do not use up the descriptors. */
    private static OutputStream appending(Path file) {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
                    out.write(bytes, offset, length);
                }
            }
        };
    }
}
