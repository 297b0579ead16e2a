package dev.verba.engine.params;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParamsTest {
    private static final Param<Long> LIMIT = Param.bytes("eager_limit", "8k", 1, 4L << 30, "");
    private static final SortedMap<String, Param<?>> DECLARED =
            new TreeMap<>(Map.of("eager_limit", LIMIT, "btl", Param.text("btl", "", "", "")));

    @ParameterizedTest
    @CsvSource({"1, 1", "12k, 12288", "3M, 3145728", "4g, 4294967296", "0x10, 16"})
    void readsSizes(String text, long bytes) {
        assertEquals(bytes, Params.of(Map.of("eager_limit", text)).get(LIMIT));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "k", "0", "-1", "5g", "1.5k", "12kb", "lots", "9007199254740993k"})
    void refusesABadValueWithItsOriginAndTheAllowedOnes(String text) {
        Params params = Params.load(Map.of("HOME", "/nowhere", "OMPI_MCA_eager_limit", text), Map.of());
        assertEquals(
                "The parameter eager_limit cannot be \"" + text + "\" (from the variable OMPI_MCA_eager_limit)."
                        + " Allowed: bytes, 1 to 4294967296.",
                assertThrows(ParamException.class, () -> params.validate(DECLARED))
                        .getMessage());
    }

    @Test
    void warnsOfUnknownNamesAndSuggestsOnlyANearOne() {
        assertEquals(
                List.of(
                        "Ignoring the unknown parameter blt (from the program). Did you mean btl?",
                        "Ignoring the unknown parameter zzzzzz (from the program). verba-info lists the known ones."),
                Params.of(Map.of("blt", "1", "zzzzzz", "1", "btl", "tcp")).validate(DECLARED));
    }

    @Test
    void openMpisParametersGetOneNoticeButASlipIsStillPointedOut() {
        Map<String, String> given = Map.of(
                "mtl",
                "^ofi",
                "pml",
                "ob1",
                "coll_hcoll_enable",
                "0",
                "oob_tcp_if_include",
                "eth0",
                "btl_base_verbos",
                "1");
        assertEquals(
                List.of(
                        "Ignoring the unknown parameter btl_base_verbos (from the program). Did you mean btl_base_verbose?",
                        "Ignoring Open MPI parameters that have no meaning here: coll_hcoll_enable, mtl, oob_tcp_if_include, pml."),
                Params.of(given).validate());
    }

    @Test
    void pmlUcxAllowsEveryTransportWhateverBtlSays() {
        Param<String> btl = Param.text("btl", "unset", "", "");
        Params ucx = Params.of(Map.of("pml", "UCX", "btl", "^openib,nonsense"));
        assertEquals("", ucx.get(btl));
        assertEquals(List.of("pml ucx means RDMA between hosts that have it, whatever btl says."), ucx.validate());
        assertEquals("self", Params.of(Map.of("pml", "^ucx", "btl", "self")).get(btl));
    }

    @Test
    void openMpisNameForOneOfOursCountsWithTheStrengthOfItsSource() {
        Map<String, String> environment =
                Map.of("OMPI_MCA_btl_rdma_if_include", "weak", "VERBA_MCA_btl_openib_if_include", "mlx5_0:1");
        assertEquals("mlx5_0:1", Params.load(environment, Map.of()).given().get("btl_rdma_if_include"));
    }

    @Test
    void oneSourceMayNotGiveTwoValues() {
        Map<String, String> environment = Map.of("VERBA_MCA_btl", "tcp", "VERBA_MCA_BTL", "shm");
        assertThrows(ParamException.class, () -> Params.load(environment, Map.of()));
    }

    @Test
    void everyDeclarationAcceptsItsOwnDefault() {
        for (Param<?> param : ParamCatalog.declared().values()) {
            assertEquals(
                    List.of(),
                    Params.of(Map.of(param.name(), param.defaultText())).validate());
        }
    }

    @Property(seed = "1")
    void aDroppedLetterStillFindsTheName(@ForAll @IntRange(max = 10) int at) {
        String typed = new StringBuilder("eager_limit").deleteCharAt(at).toString();
        assertEquals("eager_limit", Spelling.nearest(typed, DECLARED.keySet()));
    }
}
