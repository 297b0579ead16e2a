package dev.verba.tools.check;

/**
 * One collective call, as all its ranks know it.
 *
 * @param number how many collective calls of the scope came before it
 */
record Occasion(long scope, long number) {
    void write(NoteWriter out) {
        out.number(scope).number(number);
    }

    static Occasion read(NoteReader in) {
        return new Occasion(in.number(), in.number());
    }
}
