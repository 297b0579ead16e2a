package dev.verba.launcher.program;

import dev.verba.engine.bootstrap.mpiexec.RankMain;
import java.io.File;
import java.lang.module.FindException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** What {@code java -m MODULE/CLASS} comes down to, with the library added to the module path. */
record MainModule(String mainClass, List<String> jvmOptions) {
    private static final String PATH_OPTION = "--module-path=";

    static MainModule resolve(String name, List<String> userOptions, String library, Path folder) {
        String userPath = userOptions.stream()
                .filter(option -> option.startsWith(PATH_OPTION))
                .reduce((_, last) -> last)
                .orElseThrow(() -> new ProgramException("The main module " + name + " needs a module path: -p PATH."))
                .substring(PATH_OPTION.length());
        String[] parts = name.split("/", 2);
        ModuleDescriptor main = modulesOn(userPath, folder).stream()
                .filter(module -> module.name().equals(parts[0]))
                .findFirst()
                .orElseThrow(() -> new ProgramException("There is no module " + parts[0] + " on " + userPath + "."));
        String mainClass = parts.length == 2
                ? parts[1]
                : main.mainClass()
                        .orElseThrow(() -> new ProgramException(
                                "The module " + name + " has no main class. Name one: -m " + name + "/CLASS."));

        List<ModuleDescriptor> ours = modulesOn(library, folder);
        String names = ours.stream().map(ModuleDescriptor::name).sorted().collect(Collectors.joining(","));
        List<String> options = new ArrayList<>(userOptions);
        options.add(PATH_OPTION + library + File.pathSeparator + userPath);
        options.add("--add-modules=" + main.name() + "," + names);
        options.add("--enable-native-access=" + names);
        String mainPackage = mainClass.substring(0, Math.max(0, mainClass.lastIndexOf('.')));
        for (ModuleDescriptor module : ours) {
            if (module.packages().contains(RankMain.class.getPackageName())
                    && main.packages().contains(mainPackage)) {
                options.add("--add-opens=" + main.name() + "/" + mainPackage + "=" + module.name());
            }
        }
        return new MainModule(mainClass, options);
    }

    private static List<ModuleDescriptor> modulesOn(String path, Path folder) {
        Path[] entries = Arrays.stream(path.split(File.pathSeparator))
                .map(folder::resolve)
                .toArray(Path[]::new);
        try {
            return ModuleFinder.of(entries).findAll().stream()
                    .map(ModuleReference::descriptor)
                    .toList();
        } catch (FindException e) {
            throw new ProgramException("Cannot read the module path " + path + ": " + e.getMessage() + ".", e);
        }
    }
}
