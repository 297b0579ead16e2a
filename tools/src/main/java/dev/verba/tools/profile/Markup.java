package dev.verba.tools.profile;

/** HTML under construction. Values only get in escaped, so a user's text stays text. */
final class Markup {
    private final StringBuilder html = new StringBuilder();

    /** Adds a constant piece of markup, with each {@code {}} in it replaced by the next value. */
    Markup add(String template, Object... values) {
        int from = 0;
        for (Object value : values) {
            int at = template.indexOf("{}", from);
            html.append(template, from, at);
            escape(value instanceof Double number ? Units.decimal(Math.max(0, number), 2) : value.toString());
            from = at + 2;
        }
        html.append(template, from, template.length());
        return this;
    }

    private void escape(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if ("<>&\"'".indexOf(c) >= 0) {
                html.append("&#").append((int) c).append(';');
            } else {
                html.append(c);
            }
        }
    }

    @Override
    public String toString() {
        return html.toString();
    }
}
