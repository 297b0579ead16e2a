package dev.verba.engine.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The memory and files that a program has yet to free, for a rank whose process outlives its job. Safe for any thread. */
public final class Leftovers {
    private final Map<Object, Runnable> releases = new ConcurrentHashMap<>();

    /** Notes how to release something without the other ranks, and without the engine. */
    public void keep(Object resource, Runnable release) {
        releases.put(resource, release);
    }

    public void forget(Object resource) {
        releases.remove(resource);
    }

    /** {@return what could not be released, and why} The rank's links are closed. */
    public List<RuntimeException> releaseAll() {
        List<RuntimeException> failures = new ArrayList<>();
        for (Object resource : List.copyOf(releases.keySet())) {
            Runnable release = releases.remove(resource);
            try {
                if (release != null) {
                    release.run();
                }
            } catch (RuntimeException e) {
                failures.add(e);
            }
        }
        return failures;
    }
}
