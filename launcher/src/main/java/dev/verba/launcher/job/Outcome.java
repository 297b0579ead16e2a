package dev.verba.launcher.job;

/**
 * How a job ended.
 *
 * @param message empty if there is nothing to say
 */
record Outcome(int status, String message) {
    static final Outcome SUCCESS = new Outcome(0, "");

    static Outcome of(Event.Stopped stop) {
        return new Outcome(stop.status(), "[verba] " + stop.reason());
    }
}
