package dev.verba.engine.collective;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.engine.collective.schedule.Hosts;
import dev.verba.engine.collective.schedule.Participants;
import dev.verba.engine.params.Params;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MethodTableTest {
    @ParameterizedTest(name = "{0} ranks, {1} bytes, crowded: {2}")
    @CsvSource({
        "8, 256, true, ALL_REDUCE_STAR",
        "3, 8, true, ALL_REDUCE_STAR",
        "8, 8, false, ALL_REDUCE_RECURSIVE_DOUBLING",
        "8, 257, true, ALL_REDUCE_RECURSIVE_DOUBLING",
        "2, 8, true, ALL_REDUCE_RECURSIVE_DOUBLING",
        "17, 8, true, ALL_REDUCE_RECURSIVE_DOUBLING"
    })
    void aFewRanksThatShareCoresReduceShortVectorsThroughOne(int ranks, long bytes, boolean crowded, Method expected) {
        Participants members = new Participants(0, ranks, 0, new Hosts(new int[ranks]), crowded);
        assertEquals(
                expected,
                new MethodTable(Params.of(Map.of())).pick(Collective.ALL_REDUCE, members, bytes, true, false));
    }
}
