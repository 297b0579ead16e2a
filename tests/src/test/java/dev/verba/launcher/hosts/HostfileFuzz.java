package dev.verba.launcher.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;

/** Any hostfile is refused or gives usable hosts, and the same ones with Windows's line ends. */
public final class HostfileFuzz {
    private HostfileFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        List<Host> hosts;
        try {
            hosts = Hostfile.parse(text, "hosts", Host.CORES);
        } catch (HostException _) {
            return;
        }
        assertEquals(hosts, Hostfile.parse(text.replace("\n", "\r\n"), "hosts", Host.CORES));
        HostListFuzz.checkUsable(hosts);
    }
}
