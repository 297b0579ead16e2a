package dev.verba.launcher.pmi;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.bootstrap.pmi.PmiMessage;

/** Whatever lines two ranks send by turns, each is answered with one line or refused as malformed. */
public final class PmiServerFuzz implements PmiListener {
    private PmiServerFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        PmiService service = new PmiService("job", new int[2], new PmiServerFuzz());
        int rank = 0;
        for (String line : new String(input, US_ASCII).split("\n", -1)) {
            serve(service, rank++ % 2, PmiMessage.parse(line));
        }
        // The fuzzer cannot see through Base64.
        serve(service, 0, PmiMessage.command("spawn").with("request", PmiMessage.encode(input)));
    }

    private static void serve(PmiService service, int rank, PmiMessage request) {
        try {
            service.serve(
                    rank, request, answer -> assertEquals(-1, answer.toString().indexOf('\n')));
        } catch (IllegalArgumentException _) {
            // The connection is dropped.
        }
    }

    /** The launcher relies on a request's having something to start. */
    @Override
    public String spawn(int rank, SpawnRequest request) {
        assertFalse(request.apps().isEmpty());
        request.apps().forEach(app -> assertTrue(app.ranks() > 0 && !app.words().isEmpty()));
        return "";
    }

    @Override
    public void watching(int rank, Runnable askForStacks) {
        askForStacks.run();
    }

    @Override
    public void serverFailed(Exception cause) {
        throw new AssertionError(cause);
    }

    @Override
    public void joined(int rank) {}

    @Override
    public void finished(int rank) {}

    @Override
    public void aborted(int rank, int status, String message) {}

    @Override
    public void stacks(int rank, String text) {}
}
