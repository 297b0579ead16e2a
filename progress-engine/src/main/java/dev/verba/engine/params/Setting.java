package dev.verba.engine.params;

/**
 * A value as the user gave it.
 *
 * @param origin where, in words that can follow "from"
 */
public record Setting(String text, String origin) {
    public boolean isOfFile() {
        return origin.matches("(?s).*, line [0-9]+");
    }
}
