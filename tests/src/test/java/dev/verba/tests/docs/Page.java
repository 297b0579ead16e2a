package dev.verba.tests.docs;

import dev.verba.tests.support.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the manual. */
record Page(Path file, String text) {
    private static final Pattern FENCED = Pattern.compile(
            "^[ \\t]*(`{3,}|~{3,})[ \\t]*(\\w*)[^\\n]*\\n(.*?)^[ \\t]*\\1", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern LINK = Pattern.compile("(?:]\\(|^\\[[^]\\n]+]: +)([^)\\s]+)", Pattern.MULTILINE);
    private static final Pattern HEADING = Pattern.compile("^#+ +(.*)$", Pattern.MULTILINE);

    static Page read(Path file) throws IOException {
        return new Page(file, Files.readString(file));
    }

    /** {@return the README, the contributors' page, the changelog and all under docs} */
    static List<Page> all() throws IOException {
        List<Page> pages = new ArrayList<>(List.of(
                read(Checkout.path("README.md")),
                read(Checkout.path("CONTRIBUTING.md")),
                read(Checkout.path("CHANGELOG.md"))));
        try (Stream<Path> files = Files.walk(Checkout.path("docs"))) {
            for (Path file :
                    files.filter(f -> f.toString().endsWith(".md")).sorted().toList()) {
                pages.add(read(file));
            }
        }
        return pages;
    }

    List<Snippet> javaSnippets() {
        List<Snippet> snippets = new ArrayList<>();
        for (Matcher block = FENCED.matcher(text); block.find(); ) {
            if (block.group(2).equalsIgnoreCase("java")) {
                long line = text.substring(0, block.start(3)).lines().count() + 1;
                snippets.add(new Snippet(
                        file.getFileName() + ":" + line, block.group(3).stripIndent()));
            }
        }
        return snippets;
    }

    /** {@return the relative links that lead to no file, or to no heading in it} */
    List<String> brokenLinks() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Matcher link = LINK.matcher(prose().replaceAll("`[^`\\n]*`", "code")); link.find(); ) {
            if (!link.group(1).matches("[a-z]+:.*") && !resolves(link.group(1))) {
                broken.add(link.group(1));
            }
        }
        return broken;
    }

    private boolean resolves(String link) throws IOException {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? file : file.resolveSibling(parts[0]);
        boolean namesHeading = parts.length == 2 && target.toString().endsWith(".md");
        return Files.exists(target) && (!namesHeading || read(target).anchors().contains(parts[1]));
    }

    private List<String> anchors() {
        return HEADING.matcher(prose())
                .results()
                .map(heading -> heading.group(1).strip().toLowerCase(Locale.ROOT))
                .map(heading -> heading.replaceAll("[^\\p{L}\\p{N} _-]", "").replace(' ', '-'))
                .toList();
    }

    private String prose() {
        return FENCED.matcher(text).replaceAll("");
    }
}
