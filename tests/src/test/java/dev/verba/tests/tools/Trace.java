package dev.verba.tests.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A trace file, read strictly and as a viewer would. */
record Trace(List<JsonObject> events) {
    static Trace in(Path folder) throws IOException {
        JsonObject whole = new GsonBuilder()
                .setStrictness(Strictness.STRICT)
                .create()
                .fromJson(Files.readString(onlyFile(folder, ".json")), JsonObject.class);
        return new Trace(whole.getAsJsonArray("traceEvents").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .toList());
    }

    static Path onlyFile(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> found =
                    files.filter(file -> file.toString().endsWith(ending)).toList();
            assertEquals(1, found.size(), found::toString);
            return found.getFirst();
        }
    }

    Stream<JsonObject> ofPhase(String phase) {
        return events.stream().filter(event -> event.get("ph").getAsString().equals(phase));
    }

    List<JsonObject> slices(int rank, String operation) {
        return ofPhase("X")
                .filter(slice -> slice.get("pid").getAsInt() == rank)
                .filter(slice -> slice.get("name").getAsString().equals(operation))
                .toList();
    }

    /** {@return each arrow as its two slices, in the order of sending} */
    List<String> arrows() {
        return ofPhase("s")
                .sorted((one, other) -> Double.compare(time(one), time(other)))
                .map(start -> {
                    List<JsonObject> ends = ofPhase("f")
                            .filter(end -> end.get("id").equals(start.get("id")))
                            .toList();
                    assertTrue(ends.stream().allMatch(end -> time(end) > time(start)), "an arrow points back in time");
                    JsonElement bytes = under(start).getAsJsonObject("args").get("sent bytes");
                    return show(under(start)) + (bytes == null ? "" : " of " + bytes) + " -> "
                            + ends.stream().map(end -> show(under(end))).toList();
                })
                .toList();
    }

    private JsonObject under(JsonObject point) {
        return ofPhase("X")
                .filter(slice -> slice.get("tid").equals(point.get("tid")))
                .filter(slice -> time(slice) <= time(point)
                        && time(point) <= time(slice) + slice.get("dur").getAsDouble())
                .findFirst()
                .orElseThrow(() -> new AssertionError("no slice lies under " + point));
    }

    private static String show(JsonObject slice) {
        return slice.get("pid") + " " + slice.get("name").getAsString();
    }

    private static double time(JsonObject event) {
        return event.get("ts").getAsDouble();
    }
}
