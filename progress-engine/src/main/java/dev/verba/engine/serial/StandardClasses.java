package dev.verba.engine.serial;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The values and collections of Java, Kotlin and Scala, which any object may have. Which of them a value uses is up to its data. */
final class StandardClasses {
    private static final Set<String> JAVA_PACKAGES = Set.of(
            "java.math",
            "java.time",
            "java.time.chrono",
            "java.time.format",
            "java.time.temporal",
            "java.time.zone",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "java.util.concurrent.locks");

    private static final List<Class<?>> VALUES_OF_JAVA_LANG =
            List.of(Number.class, CharSequence.class, Boolean.class, Character.class, Enum.class, Record.class);

    private static final Pattern KOTLIN = Pattern.compile(
            "kotlin\\.((collections|enums|uuid)\\..+|Pair|Triple|Result(\\$Failure)?|InitializedLazyImpl)");

    /** Arrays and sorted collections carry class tags and orderings, and a singleton travels as a proxy. */
    private static final Pattern SCALA = Pattern.compile("scala\\.((collection|math)\\..+"
            + "|(Tuple\\d+|Option|Some|None|Symbol|util\\.(Either|Left|Right|Try|Success|Failure)"
            + "|reflect\\.(ClassTag|AnyValManifest|ManifestFactory)|runtime\\.(BoxedUnit|ModuleSerializationProxy|Nothing|Null)"
            + ")(\\$.*)?)");

    private StandardClasses() {}

    static boolean has(Class<?> type) {
        String name = type.getName();
        if (name.startsWith("kotlin.") || name.startsWith("scala.")) {
            return (name.startsWith("kotlin.") ? KOTLIN : SCALA).matcher(name).matches();
        }
        if (!type.getPackageName().equals("java.lang")) {
            return JAVA_PACKAGES.contains(type.getPackageName());
        }
        return type == Object.class
                || type.getNestHost() == String.class
                || VALUES_OF_JAVA_LANG.stream().anyMatch(value -> value.isAssignableFrom(type));
    }

    static boolean isInJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }
}
