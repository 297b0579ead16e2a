package dev.verba.disni;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.disni.util.MemoryUtils;
import com.ibm.disni.util.NativeAffinity;
import com.ibm.disni.verbs.RdmaVerbs;
import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.os.Libc;
import dev.verba.transport.rdma.verbs.ConnectionManager;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;

/** Each test has a class loader of its own, in which DiSNI has not been used yet. */
class ClassPathOrderTest {
    private static URLClassLoader loader(boolean oursFirst) {
        Stream<Class<?>> two =
                oursFirst ? Stream.of(VerbaDisni.class, RdmaVerbs.class) : Stream.of(RdmaVerbs.class, VerbaDisni.class);
        URL[] path = Stream.concat(
                        two, Stream.of(Logger.class, ConnectionManager.class, NativeMemory.class, Libc.class))
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        return new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
    }

    private static Object call(ClassLoader loader, Class<?> type, String method) throws Exception {
        return loader.loadClass(type.getName()).getMethod(method).invoke(null);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void installingWorksInEitherOrderAndAgain(boolean oursFirst) throws Exception {
        try (URLClassLoader loader = loader(oursFirst)) {
            call(loader, VerbaDisni.class, "install");
            assertEquals(32, call(loader, RdmaVerbs.class, "getVersion"));
            call(loader, VerbaDisni.class, "install");
            assertEquals(NativeAffinity.getAffinity(), call(loader, NativeAffinity.class, "getAffinity"));
            ByteBuffer buffer = ByteBuffer.allocateDirect(1);
            assertEquals(
                    MemoryUtils.getAddress(buffer),
                    loader.loadClass(MemoryUtils.class.getName())
                            .getMethod("getAddress", ByteBuffer.class)
                            .invoke(null, buffer));
        }
    }

    @Test
    void installingTooLateSaysSo() throws Exception {
        try (URLClassLoader loader = loader(false)) {
            loader.loadClass(NativeAffinity.class.getName());
            Throwable refusal = assertThrows(
                            InvocationTargetException.class, () -> call(loader, VerbaDisni.class, "install"))
                    .getCause();
            assertTrue(refusal.getMessage().contains("already loaded its own NativeAffinity"), refusal::toString);
        }
    }
}
