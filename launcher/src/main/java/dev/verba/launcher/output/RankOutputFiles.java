package dev.verba.launcher.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/**
 * Keeps each rank's output in files, laid out as Open MPI does: {@code FOLDER/1/rank.07/stdout}.
 *
 * @param copied whether the output is also shown
 * @param byWorld whether the first world, too, has a folder named for its number
 */
public record RankOutputFiles(Path folder, boolean copied, boolean byWorld) {
    /** {@return a sink for an empty file named for the stream, in front of the sink that shows it} */
    public Sink open(int world, int rank, int size, String stream, Sink shown) throws IOException {
        String digits = Integer.toString(rank);
        Path ofRank = (byWorld || world > 1 ? folder.resolve(Integer.toString(world)) : folder)
                .resolve("rank." + "0".repeat(Integer.toString(size).length() - digits.length()) + digits);
        Path file = Files.write(Files.createDirectories(ofRank).resolve(stream), new byte[0]);
        return new Sink() {
            // Opens the file each time, so that thousands of ranks do not use up the descriptors.
            @Override
            public void write(byte[] bytes, int length) throws IOException, InterruptedException {
                Files.write(file, Arrays.copyOf(bytes, length), StandardOpenOption.APPEND);
                if (copied) {
                    shown.write(bytes, length);
                }
            }

            @Override
            public void close() {
                shown.close();
            }
        };
    }
}
