package dev.verba.engine.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a rank asks {@code mpiexec} to start as a further job.
 *
 * @param parentPort where the new job's ranks connect at Init
 * @param classPath the asking rank's, with absolute paths
 * @param parameters those that the asking rank was given, by name
 */
public record SpawnRequest(String parentPort, String classPath, Map<String, String> parameters, List<App> apps) {
    /** The variable that holds {@link #parentPort} in the new ranks. */
    public static final String PARENT_PORT = "VERBA_PARENT_PORT";

    /** The variable that holds the index of a new rank's {@link App}. */
    public static final String APP_NUMBER = "VERBA_APP_NUMBER";

    /** The variable that is set if the job, with all that it has spawned or may spawn, has several hosts. */
    public static final String KIN_ELSEWHERE = "VERBA_KIN_ELSEWHERE";

    /** The keys of the hints that say where new ranks run: the standard's, Open MPI's and MPICH's. */
    public static final List<String> HINTS =
            List.of(("host hosts add-host hostfile machinefile add-hostfile map_by mapby"
                            + " rank_by rankby bind_to bindto npernode pernode ppr")
                    .split(" ", -1));

    /** Some ranks that run one command, with its arguments, in one folder, and the {@link #HINTS} on where. */
    public record App(List<String> words, int ranks, String folder, Map<String, String> hints) {}

    public byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            write(out, parentPort);
            write(out, classPath);
            write(out, parameters);
            out.writeInt(apps.size());
            for (App app : apps) {
                out.writeInt(app.words.size());
                for (String word : app.words) {
                    write(out, word);
                }
                out.writeInt(app.ranks);
                write(out, app.folder);
                write(out, app.hints);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /**
     * Reads what a rank has sent.
     *
     * @throws IllegalArgumentException if it is malformed
     */
    public static SpawnRequest decode(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            String parentPort = read(in);
            String classPath = read(in);
            Map<String, String> parameters = readPairs(in);
            List<App> apps = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                List<String> words = new ArrayList<>();
                for (int wordsLeft = in.readInt(); wordsLeft > 0; wordsLeft--) {
                    words.add(read(in));
                }
                apps.add(new App(words, in.readInt(), read(in), readPairs(in)));
            }
            if (apps.isEmpty() || apps.stream().anyMatch(app -> app.ranks < 1 || app.words.isEmpty())) {
                throw new IllegalArgumentException("the request has nothing to start");
            }
            return new SpawnRequest(parentPort, classPath, parameters, apps);
        } catch (IOException e) {
            throw new IllegalArgumentException("the request is cut short", e);
        }
    }

    private static void write(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static void write(DataOutputStream out, Map<String, String> pairs) throws IOException {
        out.writeInt(pairs.size());
        for (Map.Entry<String, String> pair : pairs.entrySet()) {
            write(out, pair.getKey());
            write(out, pair.getValue());
        }
    }

    private static Map<String, String> readPairs(DataInputStream in) throws IOException {
        Map<String, String> pairs = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            pairs.put(read(in), read(in));
        }
        return pairs;
    }

    private static String read(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), UTF_8);
    }
}
