package dev.verba.engine.memory;

import dev.verba.engine.params.Param;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The standard's lists of memory allocation kinds, such as {@code system,mpi:alloc_mem}. A device's memory is none of ours. */
public final class MemoryKinds {
    public static final String KEY = "mpi_memory_alloc_kinds";

    private static final String ALWAYS = "mpi,system";

    /** Its value is the list that is granted. */
    public static final Param<String> PARAM = new Param<>(
            KEY,
            ALWAYS,
            "kinds, with commas between them",
            "The kinds of memory that the job asks to use. INFO_ENV says which are granted: only mpi and system can be.",
            MemoryKinds::granted);

    private MemoryKinds() {}

    /** {@return the kinds that every job has, and those of the list that are supported, as they were written} */
    public static String granted(String requested) {
        return kinds(ALWAYS + "," + requested)
                .filter(MemoryKinds::isSupported)
                .distinct()
                .collect(Collectors.joining(","));
    }

    public static boolean areSupported(String list) {
        return kinds(list).allMatch(MemoryKinds::isSupported);
    }

    private static Stream<String> kinds(String list) {
        return Stream.of(list.split(",", -1)).map(String::strip).filter(kind -> !kind.isEmpty());
    }

    private static boolean isSupported(String kind) {
        List<String> parts = List.of(kind.split(":", -1));
        return kind.equals("system")
                || (parts.getFirst().equals("mpi")
                        && List.of("alloc_mem", "win_allocate", "win_allocate_shared")
                                .containsAll(parts.subList(1, parts.size())));
    }
}
