package dev.verba.datatype;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A type's tree as text: a line for each constructor, with its types indented below. Time and length are bounded. */
final class Outline {
    private static final int MOST_LINES = 100;
    private static final int MOST_LISTED = 16;

    private final List<String> lines = new ArrayList<>();
    private final IdentityHashMap<Type, Integer> lineOf = new IdentityHashMap<>();

    private Outline() {}

    static String of(Type type) {
        Outline outline = new Outline();
        outline.add(type, "");
        return String.join("\n", outline.lines);
    }

    private void add(Type type, String indent) {
        Integer shown = lineOf.get(type);
        if (type.isPredefined()) {
            addLine(indent + type);
        } else if (shown != null) {
            addLine(indent + "the type of line " + shown);
        } else if (addLine(indent + describe(type))) {
            lineOf.put(type, lines.size());
            Type[] members = type.recipe().types();
            for (int i = 0; i < Math.min(members.length, MOST_LISTED); i++) {
                add(members[i], indent + "  ");
            }
            if (members.length > MOST_LISTED) {
                addLine(indent + "  ... " + (members.length - MOST_LISTED) + " more");
            }
        }
    }

    /** {@return whether there was room for it} */
    private boolean addLine(String line) {
        if (lines.size() <= MOST_LINES) {
            lines.add(lines.size() < MOST_LINES ? line : "...");
        }
        return lines.size() <= MOST_LINES;
    }

    private static String describe(Type type) {
        Recipe recipe = type.recipe();
        Recipe.Constructor constructor = recipe.constructor();
        StringJoiner arguments = new StringJoiner(", ", "(", ")");
        for (int i = 0; i < recipe.numbers().length; i++) {
            long[] values = recipe.numbers()[i];
            String name = constructor.parameters.get(i).replace("[]", "");
            arguments.add(name + "=" + (constructor.isList(i) ? list(values) : Long.toString(values[0])));
        }
        return constructor.name().toLowerCase(Locale.ROOT) + arguments + ": size " + type.size() + ", lb "
                + type.lowerBound() + ", extent " + type.extent();
    }

    private static String list(long[] values) {
        String end = values.length > MOST_LISTED ? ", ... " + (values.length - MOST_LISTED) + " more]" : "]";
        return Arrays.stream(values)
                .limit(MOST_LISTED)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(", ", "[", end));
    }
}
