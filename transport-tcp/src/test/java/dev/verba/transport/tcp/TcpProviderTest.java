package dev.verba.transport.tcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TcpProviderTest {
    /** Loads this module afresh, as if Netty were missing. */
    private static final class WithoutNetty extends URLClassLoader {
        final List<String> refused = new ArrayList<>();

        WithoutNetty() {
            super(
                    new URL[] {
                        TcpProvider.class.getProtectionDomain().getCodeSource().getLocation()
                    },
                    TcpProvider.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("io.netty.")) {
                refused.add(name);
                throw new ClassNotFoundException(name);
            }
            boolean ours = name.startsWith(TcpProvider.class.getPackageName()) && findLoadedClass(name) == null;
            return ours ? findClass(name) : super.loadClass(name, resolve);
        }
    }

    @Test
    void onlyOpeningNeedsNetty() throws Exception {
        try (WithoutNetty loader = new WithoutNetty()) {
            TransportProvider provider = loader.loadClass(TcpProvider.class.getName())
                    .asSubclass(TransportProvider.class)
                    .getConstructor()
                    .newInstance();
            Params params = Params.of(Map.of());
            assertFalse(provider.probe(params).isEmpty());
            assertEquals(List.of(), loader.refused);
            var context = new TransportContext(new ThreadJob(1).bootstrap(0), params, new Diagnostics(0, _ -> {}));
            assertThrows(NoClassDefFoundError.class, () -> provider.open(context));
            assertFalse(loader.refused.isEmpty());
        }
    }

    @Test
    void probingRefusesABadEagerLimit() {
        Params params = Params.of(Map.of("btl_tcp_eager_limit", "1g"));
        assertThrows(ParamException.class, () -> new TcpProvider().probe(params));
    }
}
