import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.MPI;

/**
 * Counts the words of a text file, or of a rhyme. Each rank counts some of the lines, and a reduction merges the maps.
 *
 * <pre>bin/mpiexec -n 4 examples/WordCount.java [FILE]</pre>
 */
public final class WordCount {
    private static final List<String> RHYME = List.of(
            "This is the house that Jack built.",
            "This is the malt that lay in the house that Jack built.",
            "This is the rat that ate the malt that lay in the house that Jack built.",
            "This is the cat that killed the rat that ate the malt that lay in the house that Jack built.");

    private WordCount() {}

    public static void main(String[] args) {
        MPI.run(args, world -> {
            List<String> lines = args.length > 0 ? Files.readAllLines(Path.of(args[0])) : RHYME;
            Map<String, Long> own =
                    count(IntStream.iterate(world.getRank(), i -> i < lines.size(), i -> i + world.getSize())
                            .mapToObj(lines::get));

            Map<String, Long> all = world.allReduceObject(own, Map.class, (left, right) -> {
                right.forEach((word, times) -> left.merge(word, times, Long::sum));
                return left;
            });

            if (!all.equals(count(lines.stream()))) {
                throw new IllegalStateException("The counts differ from those that one process finds.");
            }
            if (world.getRank() == 0) {
                all.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue()
                                .reversed()
                                .thenComparing(Map.Entry::getKey))
                        .limit(5)
                        .forEach(entry -> System.out.println(entry.getValue() + " " + entry.getKey()));
            }
        });
    }

    private static Map<String, Long> count(Stream<String> lines) {
        return lines.flatMap(line -> Stream.of(line.toLowerCase(Locale.ROOT).split("\\P{L}+")))
                .filter(word -> !word.isEmpty())
                .collect(groupingBy(word -> word, counting()));
    }
}
