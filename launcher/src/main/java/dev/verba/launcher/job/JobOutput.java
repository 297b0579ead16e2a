package dev.verba.launcher.job;

import dev.verba.launcher.output.LineMerger;
import dev.verba.launcher.output.NamedFiles;
import dev.verba.launcher.output.OutputStyle;
import dev.verba.launcher.output.RankOutputFiles;
import dev.verba.launcher.output.Sink;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes the ranks' output on to the launcher's own. */
final class JobOutput {
    /** A reader that has taken nothing for so long has stalled. */
    private static final Duration STALL = Duration.ofSeconds(2);

    /** When the write that is under way began, if one is. The two streams never write at once. */
    private volatile OptionalLong writingSince = OptionalLong.empty();

    private final LineMerger out = new LineMerger(open(FileDescriptor.out));
    private final LineMerger err = out.sibling(open(FileDescriptor.err));
    private final OutputStyle style;
    private final NamedFiles named = new NamedFiles();
    private final EventQueue events;
    private volatile Event.@Nullable Stopped failure;

    JobOutput(OutputStyle style, EventQueue events) {
        this.style = style;
        this.events = events;
    }

    /** {@return where a rank's standard output goes, or else its standard error} */
    Sink sink(int world, int rank, int size, String host, boolean standardOutput) throws IOException {
        var source = new OutputStyle.Source(world, rank, host, standardOutput ? "stdout" : "stderr");
        boolean asOutput = standardOutput || style.merged();
        String fixed = source.fill(style.tag());
        Supplier<String> tag = style.tag().contains("%t") ? () -> source.fill(style.tag()) : () -> fixed;
        Sink shown = (asOutput ? out : err).writer(tag);
        String file = source.fill(asOutput ? style.outFile() : style.errFile());
        if (!file.isEmpty()) {
            shown = named.open(Path.of(file), tag, style.copied() ? shown : null);
        }
        RankOutputFiles files = style.files();
        return files == null ? shown : files.open(world, rank, size, source.stream(), shown);
    }

    /** {@return why some of the output was lost, or null if none was} */
    Event.@Nullable Stopped failure() {
        return failure;
    }

    /** Prints a message of the launcher's, on lines of its own. */
    void say(String message) throws InterruptedException {
        byte[] bytes = (message.stripTrailing() + "\n").getBytes(System.err.charset());
        try (LineMerger.Writer writer = err.writer("")) {
            writer.write(bytes, bytes.length);
        } catch (IOException e) {
            fail(e);
        }
    }

    boolean hasStalled() {
        OptionalLong since = writingSince;
        return since.isPresent() && System.nanoTime() - since.getAsLong() > STALL.toNanos();
    }

    /** Like {@link #say}, but it goes round a stream that has stalled, and gives up if standard error has too. */
    static void sayAtOnce(String message) throws InterruptedException {
        var _ = Thread.ofPlatform()
                .daemon()
                .start(() -> System.err.println(message))
                .join(STALL);
    }

    void fail(IOException cause) {
        Event.Stopped stop = new Event.Stopped(1, "mpiexec cannot write the ranks' output: " + cause.getMessage());
        failure = stop;
        events.add(stop);
    }

    /** Not System.out, which hides a full disk or a closed pipe. */
    private OutputStream open(FileDescriptor descriptor) {
        return new BufferedOutputStream(new FileOutputStream(descriptor) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                writingSince = OptionalLong.of(System.nanoTime());
                try {
                    super.write(bytes, offset, length);
                } finally {
                    writingSince = OptionalLong.empty();
                }
            }
        });
    }
}
