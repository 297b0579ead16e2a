import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An {@code operation}: what it communicates, its forms, and the sets of arguments that it takes.
 *
 * @param meaning such as {@code MESSAGE} and {@code sends ONE}, or empty if it communicates nothing
 */
record Statement(String label, List<String> meaning, List<Form> forms, List<Variant> variants) {
    static final Set<String> FORM_WORDS = Set.of("in", "is", "returns", "runs", "says", "adds", "ignores", "enters");

    /** A method's name, with the settings of its file, of its kind of form and of its own. */
    record Form(String kind, String name, String cName, Map<String, String> settings) {
        String get(String word) {
            return settings.getOrDefault(word, "");
        }
    }

    /** A {@code takes} clause and those that follow it. */
    record Variant(List<Argument> arguments, Map<String, String> settings, List<Overload> overloads) {}

    /** @param bound the Java for the parts that this overload works out for itself */
    record Overload(Argument.Spelling spelling, String comment, Map<String, String> bound) {}

    static Statement of(Declaration declaration, Map<String, Map<String, String>> kinds, Map<String, String> file) {
        String[] head = declaration.head().text().split(": ", 2);
        Statement statement = new Statement(
                head[0], JavaFile.items(head.length > 1 ? head[1] : ""), new ArrayList<>(), new ArrayList<>());
        for (Declaration.Clause clause : declaration.clauses()) {
            try {
                statement.add(clause.word(), clause.text(), kinds, file);
            } catch (RuntimeException e) {
                throw clause.refusal("\"" + clause.word() + "\" is wrong, or in the wrong place (" + e + ").");
            }
        }
        return statement;
    }

    private void add(String word, String text, Map<String, Map<String, String>> kinds, Map<String, String> file) {
        if (kinds.containsKey(word)) {
            Map<String, String> settings = new HashMap<>(file);
            settings.putAll(kinds.get(word));
            String[] names = text.split(" +", -1);
            forms.add(new Form(word, names[0], names[1], settings));
            return;
        }
        if (FORM_WORDS.contains(word)) {
            forms.getLast().settings.put(word, text);
            return;
        }
        String line = text.replaceAll("\\s+", " ");
        switch (word) {
            case "takes" -> {
                List<String> items = line.equals("nothing") ? List.of() : JavaFile.items(line);
                variants.add(
                        new Variant(items.stream().map(Argument::of).toList(), new HashMap<>(file), new ArrayList<>()));
            }
            case "does", "nio" -> variants.getLast().settings.put(word, line);
            case "opens" -> variants.getLast().settings.put(word, text);
            case "classic" -> variants.getLast().overloads.add(new Overload(Argument.Spelling.CLASSIC, line, Map.of()));
            case "span" ->
                variants.getLast().overloads.add(new Overload(Argument.Spelling.SPAN, line, new HashMap<>()));
            case "with" -> {
                for (String binding : JavaFile.items(line)) {
                    String[] sides = binding.split(" = ", 2);
                    variants.getLast().overloads.getLast().bound.put(sides[0], sides[1]);
                }
            }
            default -> throw new IllegalArgumentException("no such clause");
        }
    }

    /** {@return the annotation from which tools learn what a method with these parameters communicates} */
    String communicates(Form form, List<Argument.Parameter> parameters) {
        List<String> elements = new ArrayList<>(List.of("kind = Communicates.Kind." + meaning.getFirst()));
        if (!form.get("is").isEmpty()) {
            elements.add("form = Communicates.Form." + form.get("is"));
        }
        for (String item : meaning.subList(1, meaning.size())) {
            String[] words = item.split(" ", -1);
            elements.add(
                    switch (words[0]) {
                        case "together" -> "together = true";
                        case "sends" -> side("sent", "received", words[1], parameters);
                        case "receives" -> side("received", "sent", words[1], parameters);
                        default -> throw new IllegalArgumentException(label + " cannot be \"" + item + "\".");
                    });
        }
        elements.addAll(roles(Set.of("call"), parameters));
        return "@Communicates(" + String.join(", ", elements) + ")";
    }

    /** A direction that has no buffer of its own works in place, in the other's. */
    private static String side(String side, String opposite, String flow, List<Argument.Parameter> parameters) {
        List<String> roles = roles(Set.of(side, "both"), parameters);
        if (roles.isEmpty()) {
            roles = roles(Set.of(opposite), parameters);
        }
        return side + " = @Side(flow = Flow." + flow + ", " + String.join(", ", roles) + ")";
    }

    private static List<String> roles(Set<String> sides, List<Argument.Parameter> parameters) {
        return parameters.stream()
                .filter(parameter ->
                        sides.contains(parameter.side()) && !parameter.role().isEmpty())
                .map(parameter -> parameter.role() + " = \"" + parameter.name() + "\"")
                .toList();
    }
}
