package dev.verba.engine.transport.connect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.engine.transport.connect.Interfaces.Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The addresses here are only compared; nothing connects to them. */
class InterfacesTest {
    private static final List<Address> HOST = List.of(
            new Address("lo", Subnet.parse("127.0.0.1/8")),
            new Address("six", Subnet.parse("2001:db8::5/64")),
            new Address("eth0", Subnet.parse("192.0.2.130/25")),
            new Address("ib0", Subnet.parse("198.51.100.7/24")));

    private static Interfaces interfaces(String include, String exclude) {
        return new Interfaces(Params.of(Map.of("btl_tcp_if_include", include, "btl_tcp_if_exclude", exclude)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                      | ''                  | eth0 ib0 six
            ib0                     | ''                  | ib0
            'LO, ib0,'              | ''                  | lo ib0
            192.0.2.128/25          | ''                  | eth0
            192.0.2.0/25,ib0,gone0  | ''                  | ib0
            198.51.100.7            | ''                  | ib0
            2001:db8::/32           | ''                  | six
            2001:db8::5             | ''                  | six
            0.0.0.0/0               | ''                  | lo eth0 ib0
            ''                      | eth0                | ib0 six
            ''                      | lo,198.51.100.0/24  | eth0 six
            ''                      | eth0,ib0,six        | lo
            """)
    void namesAndSubnetsChoose(String include, String exclude, String chosen) throws Exception {
        assertEquals(
                List.of(chosen.split(" ")),
                interfaces(include, exclude).choose(HOST).stream()
                        .map(Address::interfaceName)
                        .toList());
    }

    @Test
    void aListThatLeavesNothingNamesWhatThereIs() {
        String message = assertThrows(
                        TransportUnavailableException.class,
                        () -> interfaces("eth9", "").choose(HOST))
                .getMessage();
        assertTrue(message.contains("btl_tcp_if_include") && message.contains("eth0 192.0.2.130/25"), message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"192.0.2.0/33", "192.0.2.0/", "192.0.2.0/-1", "eth0/24", "192.0.2.300/8", "/8"})
    void aBadSubnetIsRefused(String text) {
        assertThrows(ParamException.class, () -> interfaces(text, ""));
    }

    @Test
    void settingBothListsIsRefused() {
        assertThrows(ParamException.class, () -> interfaces("eth0", "lo"));
    }

    @Test
    void aSharedSubnetIsTriedFirstAndAnAddressOfOurOwnLast() throws Exception {
        List<InetSocketAddress> published = Stream.of("192.0.2.130", "2001:db8:1::1", "198.51.100.8")
                .map(text -> new InetSocketAddress(InetAddress.ofLiteral(text), 65_000))
                .toList();
        Dialer dialer = new Dialer(null, HOST.stream().map(Address::subnet).toList());
        assertEquals(published.reversed(), dialer.likeliestFirst(Endpoints.decode(Endpoints.encode(published))));
    }
}
