package dev.verba.engine.bootstrap.pmix;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.junit.jupiter.api.Test;

class PmixClientTest {
    @Test
    void valuesAreFetchedOnDemandOnlyWhereThatWorks() {
        Map<String, String> third = Map.of("PMIX_SERVER_URI21", "a", "PMIX_SERVER_URI3", "a");
        Map<String, String> fourth = Map.of("PMIX_SERVER_URI3", "a", "PMIX_SERVER_URI41", "a");
        assertTrue(PmixClient.mustCollect("2519269377", third));
        assertTrue(PmixClient.mustCollect("slurm.pmix.7.0", fourth));
        assertFalse(PmixClient.mustCollect("2519269377", fourth));
    }
}
