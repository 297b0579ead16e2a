import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One item of a {@code takes} clause. It has parameters in the public methods, and parts that those hand on: a frequent
 * call takes its spans apart at once, so that the compiler can remove them.
 */
record Argument(List<Parameter> parameters, List<Part> parts) {
    private static final Pattern BUFFER = Pattern.compile("(sent|received|both|other) (\\w+)\\((.*)\\)");
    private static final String OBJECT = "@Nullable Object";

    /** The ways to spell a method's buffers. */
    enum Spelling {
        /** Open MPI's: any memory, an {@code int} count and a datatype. */
        CLASSIC,
        /** The same with {@code java.nio.Buffer}, to which programs compiled for Open MPI link. */
        NIO,
        SPAN
    }

    /**
     * @param spanType empty if a span stands for it
     * @param side the direction that it describes to tools: sent, received, both, or any other word for the whole call
     * @param role an element of {@code Communicates} or of its {@code Side}, or empty
     */
    record Parameter(String name, String classicType, String nioType, String spanType, String side, String role) {
        Parameter(String name, String classicType, String spanType, String side, String role) {
            this(
                    name,
                    classicType,
                    classicType.equals(OBJECT) ? "@Nullable Buffer" : classicType,
                    spanType,
                    side,
                    role);
        }

        String type(Spelling spelling) {
            return switch (spelling) {
                case CLASSIC -> classicType;
                case NIO -> nioType;
                case SPAN -> spanType;
            };
        }
    }

    /** A value that the statement's Java can name, and how each spelling comes by it. */
    record Part(String type, String name, String fromClassic, String fromSpan) {
        Part(String type, String name) {
            this(type, name, name, name);
        }
    }

    static Argument of(String text) {
        Matcher buffer = BUFFER.matcher(text);
        if (buffer.matches()) {
            String[] names = buffer.group(3).replace("?", "").split(", ", -1);
            return buffer(buffer.group(1), buffer.group(2), names, text.contains("?") ? "@Nullable " : "");
        }
        String type = text.substring(0, text.lastIndexOf(' '));
        String name = text.substring(type.length() + 1);
        return switch (type) {
            case "Root" -> single(name, "int", "int", "call", "root");
            case "Op" -> single(name, "Op", "Op", "call", "op");
            case "Partitions" -> single(name, "int", "int", "call", "partitions");
            case "Dest" -> single(name, "int", "int", "sent", "peer");
            case "Source" -> single(name, "int", "int", "received", "peer");
            case "Target" -> single(name, "int", "int", "both", "peer");
            case "SendTag" -> single(name, "int", "int", "sent", "tag");
            case "RecvTag" -> single(name, "int", "int", "received", "tag");
            case "Count" -> single(name, "int", "long", "both", "count");
            case "LongCount" -> single(name, "long", "long", "both", "count");
            case "Type" -> single(name, "Datatype", "Datatype", "both", "type");
            case "TargetCount" -> single(name, "int", "long", "call", "");
            case "Counts" ->
                new Argument(
                        List.of(new Parameter(name, "int[]", "long[]", "both", "count")),
                        List.of(new Part("long @Nullable []", name, "Rows.widen(" + name + ")", name)));
            case "Displacement" ->
                new Argument(
                        List.of(new Parameter(name, "long", "int", "long", "call", "")),
                        List.of(new Part("long", name)));
            default -> single(name, type, type, "call", "");
        };
    }

    private static Argument single(String name, String classicType, String spanType, String side, String role) {
        return new Argument(
                List.of(new Parameter(name, classicType, spanType, side, role)), List.of(new Part(spanType, name)));
    }

    private static Argument buffer(String side, String shape, String[] names, String nullable) {
        String buffer = names[0];
        String all = String.join(", ", names);
        boolean typed = shape.equals("typedBlocks");
        List<Parameter> parameters = new ArrayList<>();
        List<Part> parts = new ArrayList<>();
        parameters.add(new Parameter(buffer, OBJECT, typed ? "Span[]" : nullable + "Span", side, "buffer"));
        switch (shape) {
            case "memory", "items", "values" -> {
                parts.add(new Part(OBJECT, buffer, buffer, "Spans.memory(" + buffer + ")"));
                parts.add(new Part("long", buffer + "Offset", "0", "Spans.offset(" + buffer + ")"));
                if (!shape.equals("memory")) {
                    String typeOf = shape.equals("values") ? "Spans.valueType(" : "Spans.type(";
                    parts.add(new Part("long", names[1], names[1], "Spans.count(" + buffer + ")"));
                    parts.add(new Part("Datatype", names[2], names[2], typeOf + buffer + ")"));
                }
            }
            case "span" ->
                parts.add(new Part(
                        "Span", buffer, "new Span(%s, 0, %s, %s)".formatted(buffer, names[1], names[2]), buffer));
            case "blocks" ->
                parts.add(new Part(
                        "Row",
                        buffer,
                        "Rows.ragged(" + all + ")",
                        "Rows.ragged(%s, %s, %s)".formatted(buffer, names[1], names[2])));
            case "typedBlocks" ->
                parts.add(new Part("Row", buffer, "Rows.mixed(" + all + ")", "Rows.separate(" + buffer + ")"));
            default -> throw new IllegalArgumentException("No buffer has the shape " + shape + ".");
        }
        if (names.length == 3) {
            parameters.add(new Parameter(names[1], "int", "", side, "count"));
            parameters.add(new Parameter(names[2], "Datatype", "", side, "type"));
        } else if (names.length == 4) {
            String longs = typed ? "" : nullable.isEmpty() ? "long[]" : "long @Nullable []";
            parameters.add(new Parameter(names[1], "int[]", longs, side, "count"));
            parameters.add(new Parameter(names[2], "int[]", longs, side, ""));
            parameters.add(new Parameter(names[3], typed ? "Datatype[]" : "Datatype", "", side, "type"));
        }
        return new Argument(parameters, parts);
    }
}
