package dev.verba.engine.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.Exit;
import dev.verba.engine.bootstrap.detect.Bootstraps;
import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PmiBootstrapTest {
    /** Demands of each request what Slurm or Hydra does, and answers a few bytes at a time. */
    private static final class StrictLauncher implements PmiLine {
        private final Map<String, String> values = new HashMap<>();
        private ByteArrayInputStream answer;
        private boolean dead;

        @Override
        public void write(byte[] message) {
            String line = new String(message, US_ASCII);
            assertTrue(line.matches("cmd=\\w+( \\w+=[^\\s=\\\\]+)*\n") && line.length() < 1024, line);
            answer = new ByteArrayInputStream((dead ? "" : answerTo(line.strip()) + "\n").getBytes(US_ASCII));
        }

        private String answerTo(String line) {
            PmiMessage request = PmiMessage.parse(line);
            String key = request.field("key");
            return switch (request.command()) {
                case "init" -> {
                    assertEquals("cmd=init pmi_version=1 pmi_subversion=1", line);
                    yield "cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0";
                }
                case "get_my_kvsname" -> "cmd=my_kvsname kvsname=17.0";
                case "barrier_in" -> "cmd=barrier_out";
                case "put" -> {
                    values.put(key, request.field("value"));
                    yield "cmd=put_result rc=0 msg=success";
                }
                case "get" ->
                    values.containsKey(key)
                            ? "cmd=get_result value=" + values.get(key) + " rc=0"
                            : "cmd=get_result rc=-1 msg=key not found value=unknown";
                default -> throw new AssertionError(line);
            };
        }

        @Override
        public int read(byte[] into) {
            return answer.read(into, 0, 7);
        }

        @Override
        public void abort(int status, String message) {
            throw new AssertionError(message);
        }

        @Override
        public void close() {}
    }

    @Property(seed = "1", tries = 100)
    void anyValueComesBackEvenOverALongerOne(@ForAll @Size(max = 2000) byte[] value) {
        Bootstrap bootstrap = PmiBootstrap.join(new StrictLauncher(), 0, 1, null);
        bootstrap.put("key", new byte[3000]);
        bootstrap.put("key", value);
        bootstrap.fence();
        assertArrayEquals(value, bootstrap.get(0, "key"));
        assertNull(bootstrap.get(0, "other"));
    }

    @Test
    void aDeadLauncherIsAnErrorAndNoHang() {
        StrictLauncher launcher = new StrictLauncher();
        Bootstrap bootstrap = PmiBootstrap.join(launcher, 0, 2, null);
        launcher.dead = true;
        assertTrue(assertThrows(BootstrapException.class, bootstrap::fence)
                .getMessage()
                .contains("Rank 0 lost"));
    }

    @Test
    void tasksThatCannotFindEachOtherAreRefusedUnlessThereIsOne() {
        Map.of("SLURM_STEP_NUM_TASKS", "--mpi=pmix", "OMPI_COMM_WORLD_SIZE", "offers no PMIx", "PMI_PORT", "-pmi-port")
                .forEach((variable, remedy) -> {
                    String message = assertThrows(
                                    BootstrapException.class, () -> Bootstraps.detect(Map.of(variable, "4")))
                            .getMessage();
                    assertTrue(message.contains(remedy), message);
                });
        assertEquals(1, Bootstraps.detect(Map.of("SLURM_STEP_NUM_TASKS", "1")).size());
        assertEquals(1, Bootstraps.detect(Map.of("SLURM_NTASKS", "4")).size(), "a batch script's own process");
    }

    @Property(seed = "1")
    void onlyZeroExitsAsZero(@ForAll int status, @ForAll byte multiple) {
        assertEquals(status == 0, Exit.status(status) == 0);
        assertEquals(multiple == 0 ? 0 : 1, Exit.status(256 * multiple));
    }
}
