import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Writes the interfaces of operations from their statements, and for each a class of the entries that its methods call.
 * Arguments: the statements' folder and the output folder. {@code README.md}, beside this file, explains the statements.
 */
final class GenerateOperations {
    /** The one way into the engine. Its holes are the rank, the work, and the method that raises an error. */
    private static final String ENTRY = """
            EngineLock lock = %1$s.lock;
            try {
                %1$s.enter();
                try {
            %2$s
                } catch (VirtualMachineError | LinkageError e) {
                    lock.brokenBy = e; // Before another thread can enter, and with no call: the stack may be full.
                    throw e;
                } finally {
                    lock.close();
                }
            } catch (VirtualMachineError | LinkageError e) {
                lock.brokenBy = e; // It may have struck while entering or leaving.
                throw %3$s(e);
            } catch (RuntimeException | Error e) {
                throw %3$s(e);
            }""";

    private final String origin;
    private final Map<String, JavaFile> files;
    private final Set<String> imports = new TreeSet<>(Set.of(
            "dev.verba.api.hook.Communicates",
            "dev.verba.api.hook.Communicates.Flow",
            "dev.verba.api.hook.Communicates.Side",
            "dev.verba.api.hook.MpiCall",
            "dev.verba.engine.error.Mistake",
            "java.nio.Buffer",
            "org.jspecify.annotations.Nullable"));
    private final Map<String, String> settings = new HashMap<>();
    private final Map<String, Map<String, String>> kindsOfForm = new HashMap<>();

    private GenerateOperations(String origin, Map<String, JavaFile> files) {
        this.origin = origin;
        this.files = files;
    }

    public static void main(String[] args) throws IOException {
        Map<String, JavaFile> files = new HashMap<>();
        for (Path input : list(Path.of(args[0]))) {
            Declaration.read(input).forEach(new GenerateOperations(input.toString(), files)::declare);
        }
        Path output = Files.createDirectories(Path.of(args[1], "mpi"));
        for (Path old : list(output)) {
            if (!files.containsKey(old.getFileName().toString().replace(".java", ""))) {
                Files.delete(old);
            }
        }
        for (var file : files.entrySet()) {
            Path path = output.resolve(file.getKey() + ".java");
            String text = file.getValue().finish();
            // An untouched file spares a build the compiler.
            if (!Files.exists(path) || !Files.readString(path).equals(text)) {
                Files.writeString(path, text);
            }
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> paths = Files.list(folder)) {
            return paths.sorted().toList();
        }
    }

    private void declare(Declaration declaration) {
        Declaration.Clause head = declaration.head();
        String text = head.text();
        switch (head.word()) {
            case "import" -> imports.add(text.replace(";", ""));
            case "state", "begins", "enters", "refusal", "nio" -> settings.put(head.word(), text);
            case "form" -> kindsOfForm.put(text, clauses(declaration, Statement.FORM_WORDS));
            case "interface" -> {
                String name = text.split(" ", -1)[0];
                begin(name, clauses(declaration, Set.of("says")).get("says"), "public sealed interface " + text);
                beginClass(entriesOf(name), "What the methods of {@link " + name + "} do, whatever their spelling.");
                settings.put("in", name);
            }
            case "class" -> {
                beginClass(text, clauses(declaration, Set.of("says")).get("says"));
                settings.put("in", text);
            }
            case "entry" -> {
                Map<String, String> entry = clauses(declaration, Set.of("enters", "runs"));
                writeEntry(settings.get("in"), text, entry.get("enters"), entry.get("runs"));
            }
            case "operation" -> write(Statement.of(declaration, kindsOfForm, settings));
            default -> throw head.refusal("There is no declaration \"" + head.word() + "\".");
        }
    }

    private static Map<String, String> clauses(Declaration declaration, Set<String> allowed) {
        Map<String, String> clauses = new HashMap<>();
        for (Declaration.Clause clause : declaration.clauses()) {
            if (!allowed.contains(clause.word())) {
                throw clause.refusal("\"" + clause.word() + "\" is none of " + new TreeSet<>(allowed) + ".");
            }
            clauses.put(clause.word(), clause.text());
        }
        return clauses;
    }

    private JavaFile begin(String name, String comment, String header) {
        JavaFile file = new JavaFile(origin, imports);
        file.javadoc(0, comment);
        file.code(0, header + " {");
        files.put(name, file);
        return file;
    }

    private void beginClass(String name, String comment) {
        begin(name, comment, "final class " + name).code(1, "private " + name + "() {}");
    }

    private static String entriesOf(String operations) {
        return operations.replace("Operations", "Entries");
    }

    /** @param enters the rank and the method that raises its errors, or "nothing" */
    private void writeEntry(String owner, String signature, String enters, String runs) {
        String work = runs;
        if (!work.endsWith(";") && !work.endsWith("}")) {
            work = (signature.startsWith("void ") ? "" : "return ") + work + ";";
        }
        if (!enters.equals("nothing")) {
            List<String> scope = JavaFile.items(enters);
            work = ENTRY.formatted(scope.get(0), work.indent(8).stripTrailing(), scope.get(1));
        }
        files.get(owner).code(1, "\nstatic " + signature.replaceAll("\\s+", " ") + " {\n" + work.indent(4) + "}");
    }

    private void write(Statement statement) {
        for (Statement.Variant variant : statement.variants()) {
            for (Statement.Form form : statement.forms()) {
                new Methods(statement, variant, form).write();
            }
        }
    }

    /** One form of one variant: its entry, and a public method for each spelling. */
    private final class Methods {
        private final Statement statement;
        private final Statement.Variant variant;
        private final Statement.Form form;
        private final String result;
        private final String[] state;
        private final String work;
        private final List<Argument.Part> parts;

        Methods(Statement statement, Statement.Variant variant, Statement.Form form) {
            this.statement = statement;
            this.variant = variant;
            this.form = form;
            this.result = form.settings().getOrDefault("returns", "void");
            this.state = form.get("state").split(" ", -1);
            this.work = expand(form.settings().getOrDefault("runs", "$does"));
            this.parts = allParts()
                    .filter(part -> JavaFile.mentions(work, part.name()))
                    .toList();
        }

        /** {@return the Java for the prepared operation} */
        private String does() {
            return variant.settings().containsKey("opens")
                    ? preparer() + allParts().map(part -> ", " + part.name()).collect(joining("", "(" + state[1], ")"))
                    : variant.settings().getOrDefault("does", "");
        }

        private String preparer() {
            String name = statement.forms().getFirst().name();
            return "prepare" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
        }

        private Stream<Argument.Part> allParts() {
            return variant.arguments().stream().flatMap(argument -> argument.parts().stream());
        }

        /** Writes the method that all the forms share. */
        private void writePreparer() {
            String[] begun = form.get("begins").split(" ", -1);
            String body = "%s;\n%s\nreturn %s;"
                    .formatted(form.get("begins"), variant.settings().get("opens"), begun[1]);
            writeEntry(entriesOf(form.get("in")), signature(begun[0], preparer(), allParts()), "nothing", expand(body));
        }

        private String signature(String type, String name, Stream<Argument.Part> given) {
            String declared =
                    given.map(part -> ", " + part.type() + " " + part.name()).collect(joining());
            return "%s %s(%s %s%s)".formatted(type, name, state[0], state[1], declared);
        }

        private String expand(String java) {
            String text = java.replace("$does", does()).replace("$operation", statement.label());
            for (Argument argument : variant.arguments()) {
                String all = argument.parts().stream().map(Argument.Part::name).collect(joining(", "));
                text = text.replaceAll("\\b" + argument.parts().getFirst().name() + "\\.{3}", all);
            }
            return text;
        }

        void write() {
            if (variant.settings().containsKey("opens")
                    && form.equals(statement.forms().getFirst())) {
                writePreparer();
            }
            writeEntry(
                    entriesOf(form.get("in")),
                    signature(result, form.name(), parts.stream()),
                    form.get("enters"),
                    work);
            List<String> nioForms = List.of(variant.settings().get("nio").split(" ", -1));
            for (Statement.Overload overload : variant.overloads()) {
                boolean isClassic = overload.spelling() == Argument.Spelling.CLASSIC;
                Statement.Form first = statement.forms().getFirst();
                String comment = form.settings()
                        .getOrDefault("says", overload.comment())
                        .replace("$link", link(first, overload))
                        .replace("$name", first.name())
                        .replace("$buffer", isClassic ? "buffer" : "span");
                if (isClassic || form.get("ignores").isEmpty()) {
                    writeMethod(overload, comment);
                }
                if (isClassic && nioForms.contains(form.kind())) {
                    writeMethod(
                            new Statement.Overload(Argument.Spelling.NIO, "", Map.of()),
                            "The same as " + link(form, overload) + ".");
                }
            }
        }

        /** A parameter that an overload works out for itself is left out, unless that only checks it. */
        private List<Argument.Parameter> parameters(Statement.Form of, Statement.Overload overload) {
            if (!of.get("ignores").isEmpty()) {
                return Argument.of(of.get("ignores")).parameters();
            }
            List<Argument> arguments = new ArrayList<>(variant.arguments());
            JavaFile.items(of.get("adds")).forEach(item -> arguments.add(Argument.of(item)));
            return arguments.stream()
                    .flatMap(argument -> argument.parameters().stream())
                    .filter(each -> !each.type(overload.spelling()).isEmpty())
                    .filter(each ->
                            JavaFile.mentions(overload.bound().getOrDefault(each.name(), each.name()), each.name()))
                    .toList();
        }

        private String link(Statement.Form to, Statement.Overload overload) {
            String owner = to.get("in").equals(form.get("in")) ? "" : to.get("in");
            return parameters(to, overload).stream()
                    .map(each -> each.type(overload.spelling()).replaceAll(" ?@Nullable ", ""))
                    .collect(joining(", ", "{@link " + owner + "#" + to.name() + "(", ")}"));
        }

        private void writeMethod(Statement.Overload overload, String comment) {
            List<Argument.Parameter> parameters = parameters(form, overload);
            JavaFile file = files.get(form.get("in"));
            file.javadoc(1, comment);
            file.code(1, "@MpiCall(\"" + form.cName() + "\")");
            if (!statement.meaning().isEmpty() && form.get("ignores").isEmpty()) {
                file.code(1, statement.communicates(form, parameters));
            }
            String declared = parameters.stream()
                    .map(each -> each.type(overload.spelling()) + " " + each.name())
                    .collect(joining(", "));
            file.code(1, "default %s %s(%s) throws MPIException {".formatted(result, form.name(), declared));
            file.code(2, form.get("state") + ";");
            file.code(2, call(overload));
            file.code(1, "}");
        }

        private String call(Statement.Overload overload) {
            boolean isSpan = overload.spelling() == Argument.Spelling.SPAN;
            String values = parts.stream()
                    .map(part ->
                            overload.bound().getOrDefault(part.name(), isSpan ? part.fromSpan() : part.fromClassic()))
                    .map(value -> ", " + value)
                    .collect(joining());
            String call = (result.equals("void") ? "" : "return ")
                    + "%s.%s(%s%s);".formatted(entriesOf(form.get("in")), form.name(), state[1], values);
            return !overload.bound().isEmpty()
                    ? "try {\n    %s\n} catch (Mistake e) {\n    throw %s;\n}"
                            .formatted(call, expand(form.get("refusal")))
                    : call;
        }
    }
}
