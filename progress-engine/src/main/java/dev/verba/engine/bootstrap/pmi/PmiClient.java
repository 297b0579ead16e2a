package dev.verba.engine.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.engine.bootstrap.BootstrapException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The requests of PMI-1, as far as Slurm, Hydra and our {@code mpiexec} agree on them. One thread at a time. */
final class PmiClient {
    private final PmiLine line;
    private final int rank;
    private final byte[] buffer = new byte[2048];
    private final String space;

    PmiClient(PmiLine line, int rank) {
        this.line = line;
        this.rank = rank;
        // Slurm matches this line against a fixed pattern, so the order of its fields matters.
        require(PmiMessage.command("init").with("pmi_version", 1).with("pmi_subversion", 1), "response_to_init");
        space = require(PmiMessage.command("get_my_kvsname"), "my_kvsname").field("kvsname");
    }

    void put(String key, String value) {
        require(
                PmiMessage.command("put")
                        .with("kvsname", space)
                        .with("key", key)
                        .with("value", value),
                "put_result");
    }

    void barrier() {
        require(PmiMessage.command("barrier_in"), "barrier_out");
    }

    @Nullable
    String get(String key) {
        PmiMessage answer = ask(PmiMessage.command("get").with("kvsname", space).with("key", key), "get_result");
        return answer.succeeded() ? answer.field("value") : null;
    }

    /** Slurm has none to give, and answers -1. */
    int appNumber() {
        String number = ask(PmiMessage.command("get_appnum"), "appnum").field("appnum");
        return number.matches("[0-9]{1,9}") ? Integer.parseInt(number) : 0;
    }

    void finish() {
        require(PmiMessage.command("finalize"), "finalize_ack");
        try {
            line.close();
        } catch (IOException e) {
            throw lost(e);
        }
    }

    private PmiMessage require(PmiMessage request, String answerName) {
        PmiMessage answer = ask(request, answerName);
        if (!answer.succeeded()) {
            throw refused(request, answer);
        }
        return answer;
    }

    private PmiMessage ask(PmiMessage request, String answerName) {
        try {
            line.write(request.bytes());
            PmiMessage answer = PmiMessage.parse(readLine());
            if (!answer.command().equals(answerName)) {
                throw refused(request, answer);
            }
            return answer;
        } catch (IOException e) {
            throw lost(e);
        }
    }

    /** A launcher only ever answers, so nothing follows the newline. */
    private String readLine() throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.length() <= PmiMessage.MAX_LINE_BYTES) {
            int count = line.read(buffer);
            if (count < 0) {
                throw new IOException("it closed the connection");
            }
            text.append(new String(buffer, 0, count, US_ASCII));
            if (buffer[count - 1] == '\n') {
                return text.substring(0, text.length() - 1);
            }
        }
        throw new IOException("its answer has no end");
    }

    private BootstrapException refused(PmiMessage request, PmiMessage answer) {
        String reason = answer.field("msg").isEmpty()
                ? answer.toString()
                : answer.field("msg").replace('_', ' ');
        return new BootstrapException(
                "The launcher refused the PMI request \"" + request.command() + "\" of rank " + rank + ": " + reason);
    }

    private BootstrapException lost(IOException cause) {
        return new BootstrapException("Rank " + rank + " lost its launcher: " + cause.getMessage(), cause);
    }
}
