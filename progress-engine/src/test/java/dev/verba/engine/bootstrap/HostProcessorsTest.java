package dev.verba.engine.bootstrap;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostProcessorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            00,00000004 | ff,ffffffff | 40 | true
            00,00000004 | ff,ffffffff | 41 | false
            f           | f           | 4  | false
            """)
    void aBoundRankCountsItsLaunchersCores(String own, String parent, int ranks, boolean enough) {
        assertEquals(enough, HostProcessors.isBoundAmongEnough(status(own), status(parent), ranks));
    }

    private static String status(String mask) {
        return "Name:\tjava\nPPid:\t1\nCpus_allowed:\t" + mask + "\nCpus_allowed_list:\t0\n";
    }
}
