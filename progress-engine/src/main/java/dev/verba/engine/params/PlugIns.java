package dev.verba.engine.params;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.datatype.memory.NativeMemory;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarEntry;
import java.util.stream.Stream;

/**
 * Finds the providers of a service that several jars provide. A tool that merges jars keeps only one service file
 * of each name, so the build gives each jar a second copy of its own under {@code META-INF/verba}.
 */
public final class PlugIns {
    private static final String COPIES = "META-INF/verba/";

    private PlugIns() {}

    public static <S> List<S> load(Class<S> service) {
        return load(service, service.getClassLoader());
    }

    public static <S> List<S> load(Class<S> service, ClassLoader loader) {
        Map<String, S> providers = new LinkedHashMap<>();
        for (S provider : ServiceLoader.load(service, loader)) {
            providers.put(provider.getClass().getName(), provider);
        }
        if (jarsAreMerged()) {
            for (String copy : copies(service)) {
                addCopies(service, copy, providers);
            }
        }
        return new ArrayList<>(providers.values());
    }

    private static boolean jarsAreMerged() {
        return Objects.equals(
                PlugIns.class.getProtectionDomain().getCodeSource(),
                NativeMemory.class.getProtectionDomain().getCodeSource());
    }

    /** A class loader lists no folder, so this looks through the merged jar, or the folder that it was unpacked to. */
    private static List<String> copies(Class<?> service) {
        String suffix = "/" + service.getName();
        try {
            URL own = Objects.requireNonNull(PlugIns.class.getResource("PlugIns.class"));
            if (own.openConnection() instanceof JarURLConnection merged) {
                return merged.getJarFile().stream()
                        .map(JarEntry::getName)
                        .filter(name -> name.startsWith(COPIES) && name.endsWith(suffix))
                        .sorted()
                        .toList();
            }
            URL root = PlugIns.class.getProtectionDomain().getCodeSource().getLocation();
            String[] artifacts = new File(URLDecoder.decode(root.getPath().replace("+", "%2B"), UTF_8), COPIES).list();
            return artifacts == null
                    ? List.of()
                    : Stream.of(artifacts)
                            .sorted()
                            .map(name -> COPIES + name + suffix)
                            .toList();
        } catch (IOException e) {
            throw new ServiceConfigurationError("Cannot list " + COPIES + ".", e);
        }
    }

    private static <S> void addCopies(Class<S> service, String resource, Map<String, S> providers) {
        ClassLoader loader = service.getClassLoader();
        try (InputStream copy = loader.getResourceAsStream(resource)) {
            String names = copy == null ? "" : new String(copy.readAllBytes(), UTF_8);
            for (String name : names.lines().toList()) {
                if (!name.isBlank() && !name.startsWith("#") && !providers.containsKey(name)) {
                    Class<? extends S> type = Class.forName(name, true, loader).asSubclass(service);
                    providers.put(name, type.getConstructor().newInstance());
                }
            }
        } catch (IOException | ReflectiveOperationException e) {
            throw new ServiceConfigurationError("Cannot load what " + resource + " names.", e);
        }
    }
}
