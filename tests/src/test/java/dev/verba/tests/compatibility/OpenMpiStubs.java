package dev.verba.tests.compatibility;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Checkout;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;

/** Classes with the shape of Open MPI's bindings and no behaviour, compiled from the list of their signatures. */
final class OpenMpiStubs {
    static final Path RESOURCES = Checkout.path("tests/src/test/resources/open-mpi");

    private static final Pattern HEAD = Pattern.compile("(.*(?:class|interface) )([\\w.]+)(.*)");
    private static final Pattern CALL = Pattern.compile("(.*)\\((.*)\\)( !)?");
    private static final Pattern VALUE = Pattern.compile(".* (\\w+) (?:is|=) (-?\\d+)");

    private record Type(String head, List<String> members) {}

    /** By name, with a dot for an inner class. */
    private final Map<String, Type> types = new LinkedHashMap<>();

    OpenMpiStubs() throws IOException {
        List<String> members = new ArrayList<>();
        for (String line : Files.readAllLines(RESOURCES.resolve("api.txt"))) {
            Matcher head = HEAD.matcher(line);
            if (line.startsWith(" ")) {
                members.add(line.strip());
            } else if (!line.startsWith("#") && head.matches()) {
                members = new ArrayList<>();
                types.put(head.group(2), new Type(head.group(1) + simple(head.group(2)) + head.group(3), members));
            }
        }
    }

    List<String> binaryNames() {
        return types.keySet().stream().map(OpenMpiStubs::binary).toList();
    }

    /** {@return the values of one class's int constants, by name} */
    Map<String, Integer> constantsOf(String name) {
        Map<String, Integer> values = new LinkedHashMap<>();
        for (String member : types.get(name).members()) {
            Matcher value = VALUE.matcher(member);
            if (value.matches()) {
                values.put(value.group(1), Integer.valueOf(value.group(2)));
            }
        }
        return values;
    }

    void compileInto(Path folder) throws IOException {
        Path sources = Files.createDirectory(folder.resolve("mpi"));
        List<Object> arguments = new ArrayList<>(List.of("-cp", folder, "-d", folder));
        for (String name : types.keySet()) {
            if (!name.contains(".")) {
                String source = "package mpi; import java.nio.*; " + source(name);
                arguments.add(Files.writeString(sources.resolve(name + ".java"), source));
            }
        }
        javac(arguments.toArray());
    }

    static void javac(Object... arguments) {
        StringWriter messages = new StringWriter();
        PrintWriter out = new PrintWriter(messages);
        String[] words = List.of(arguments).stream().map(Object::toString).toArray(String[]::new);
        assertEquals(0, ToolProvider.findFirst("javac").orElseThrow().run(out, out, words), messages::toString);
    }

    private String source(String name) {
        Type type = types.get(name);
        StringBuilder source = new StringBuilder("public " + type.head() + " {\n");
        type.members().forEach(member -> source.append(declaration(member)).append('\n'));
        boolean hasConstructor =
                type.members().stream().anyMatch(member -> member.matches("(protected )?" + simple(name) + "\\(.*"));
        if (!hasConstructor && !type.head().contains("interface ")) {
            source.append(simple(name)).append("() {}\n");
        }
        types.keySet().stream()
                .filter(inner -> inner.startsWith(name + "."))
                .forEach(inner -> source.append(source(inner)));
        return source.append("}\n").toString();
    }

    private static String declaration(String member) {
        String access = member.startsWith("protected ") ? "" : "public ";
        Matcher call = CALL.matcher(member);
        if (!call.matches()) {
            String noConstant = member.contains(" int ") ? " = Integer.valueOf(0)" : " = null";
            return access + (member.contains(" = ") ? member : member.replaceAll(" is .*", "") + noConstant) + ";";
        }
        String[] parameters =
                call.group(2).isEmpty() ? new String[0] : call.group(2).split(", ");
        return access
                + call.group(1)
                + IntStream.range(0, parameters.length)
                        .mapToObj(i -> parameters[i] + " p" + i)
                        .collect(joining(", ", "(", ")"))
                + (call.group(3) == null ? "" : " throws MPIException")
                + (member.contains("abstract ") ? ";" : " { throw new AssertionError(\"a stub was run\"); }");
    }

    private static String simple(String name) {
        return name.substring(name.indexOf('.') + 1);
    }

    private static String binary(String name) {
        return "mpi." + name.replace('.', '$');
    }
}
