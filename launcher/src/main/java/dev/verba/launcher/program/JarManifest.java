package dev.verba.launcher.program;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/**
 * What {@code java -jar} would take from a manifest. That option cannot be used, since it drops the library from the
 * class path. {@code Class-Path} and {@code Multi-Release} need no help: the class loader honours them in any jar.
 */
record JarManifest(String mainClass, List<String> jvmOptions) {
    static JarManifest read(Path jar) {
        Attributes attributes;
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            Manifest manifest = file.getManifest();
            attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
        } catch (IOException e) {
            throw new ProgramException("Cannot read " + jar + " as a jar: " + e.getMessage() + ".", e);
        }
        String mainClass = attributes.getValue("Main-Class");
        if (mainClass == null) {
            throw new ProgramException(
                    "The manifest of " + jar + " has no Main-Class. Name the class: mpiexec -cp " + jar + " Main.");
        }
        if (attributes.getValue("Launcher-Agent-Class") != null) {
            throw new ProgramException("The manifest of " + jar + " has a Launcher-Agent-Class, which mpiexec cannot"
                    + " start. Use -javaagent:AGENT.jar -cp " + jar + " " + mainClass + ".");
        }
        List<String> options = new ArrayList<>();
        for (String name : List.of("Add-Exports", "Add-Opens")) {
            String packages = attributes.getValue(name);
            for (StringTokenizer each = new StringTokenizer(packages == null ? "" : packages); each.hasMoreTokens(); ) {
                options.add("--" + name.toLowerCase(Locale.ROOT) + "=" + each.nextToken() + "=ALL-UNNAMED");
            }
        }
        return new JarManifest(mainClass.strip(), options);
    }
}
