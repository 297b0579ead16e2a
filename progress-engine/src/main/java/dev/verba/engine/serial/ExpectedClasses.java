package dev.verba.engine.serial;

import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a receiver has named, with all that reflection has found out from it. It only saves work: no message changes how a
 * later one is judged. Safe for any thread.
 */
public final class ExpectedClasses {
    final Class<?> type;
    final DeclaredClasses declared;
    final ClassPatterns patterns;
    final boolean admitsAll;

    private final Set<ClassLoader> loaders = new LinkedHashSet<>();
    private final Map<String, Class<?>> loaded = new ConcurrentHashMap<>();
    private final Map<Class<?>, DeclaredClasses> within = new ConcurrentHashMap<>();
    private final Map<Class<?>, DeclaredClasses> captured = new ConcurrentHashMap<>();
    private final Map<Class<?>, Boolean> standard = new ConcurrentHashMap<>();

    ExpectedClasses(
            Class<?> named,
            List<Class<?>> others,
            @Nullable ClassLoader context,
            ClassPatterns patterns,
            boolean admitsAll) {
        this.type = MethodType.methodType(named).wrap().returnType();
        this.patterns = patterns;
        this.admitsAll = admitsAll;
        List<Class<?>> all = new ArrayList<>(List.of(type));
        all.addAll(others);
        declared = DeclaredClasses.of(all);
        loaders.addAll(declared.loaders());
        if (context != null) {
            loaders.add(context);
        }
    }

    /** {@return the class of that name, not initialised} The program's classes may be out of reach of the library's loader. */
    Class<?> load(String name) throws ClassNotFoundException {
        Class<?> found = loaded.get(name);
        if (found == null) {
            found = search(name);
            loaded.put(name, found);
        }
        return found;
    }

    private Class<?> search(String name) throws ClassNotFoundException {
        for (ClassLoader loader : loaders) {
            try {
                return Class.forName(name, false, loader);
            } catch (ClassNotFoundException _) {
                // The next loader may have it.
            }
        }
        return Class.forName(name, false, ExpectedClasses.class.getClassLoader());
    }

    boolean isStandard(Class<?> found) {
        return standard.computeIfAbsent(found, StandardClasses::has);
    }

    DeclaredClasses within(Class<?> found) {
        return within.computeIfAbsent(found, DeclaredClasses::within);
    }

    DeclaredClasses capturedIn(Class<?> host) {
        return captured.computeIfAbsent(host, DeclaredClasses::capturedIn);
    }
}
