package dev.verba.engine.transport.select;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BtlTest {
    private static Btl read(String text) {
        Transports transports = new Transports(
                Stream.of("tcp", "shm", "rdma").map(FakeProvider::new).toList());
        return Params.of(Map.of("btl", text)).get(transports.btl());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                         | self shm rdma tcp
            rdma,tcp,self              | self rdma tcp
            tcp                        | self tcp
            self                       | self
            ' Self , TCP,\t'           | self tcp
            vader,openib               | self shm rdma
            sm,shm                     | self shm
            ^shm                       | self rdma tcp
            ' ^ OpenIB'                | self shm tcp
            ^self                      | self shm rdma tcp
            ^uct,ofi,usnic             | self shm rdma tcp
            ^vader,tcp,openib,smcuda   | self
            """)
    void listsAllowWhatTheySay(String text, String allowed) {
        assertEquals(Set.of(allowed.split(" ")), read(text).allowed());
    }

    @ParameterizedTest
    @ValueSource(strings = {"tpc", "self,uct", "tcp,^shm", "^shm,^tcp", "^^shm", "^shmm", "tcp;self"})
    void aBadListIsRefusedWithTheAllowedNames(String text) {
        String message = assertThrows(ParamException.class, () -> read(text)).getMessage();
        assertTrue(message.contains(text) && message.contains("self, shm (or vader, sm), rdma"), message);
    }
}
