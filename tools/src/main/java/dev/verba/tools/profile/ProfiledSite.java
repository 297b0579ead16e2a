package dev.verba.tools.profile;

import org.jspecify.annotations.Nullable;

/** One operation at one line of the program. */
record ProfiledSite(String operation, String place) {
    static ProfiledSite of(String operation, @Nullable StackTraceElement frame) {
        if (frame == null) {
            return new ProfiledSite(operation, "(the library)");
        }
        String line =
                frame.getFileName() == null ? "Unknown Source" : frame.getFileName() + ":" + frame.getLineNumber();
        return new ProfiledSite(operation, frame.getClassName() + "." + frame.getMethodName() + "(" + line + ")");
    }

    /** A record's own {@code equals} and {@code hashCode} take long to link, and every profiled job would pay for that. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ProfiledSite site && operation.equals(site.operation) && place.equals(site.place);
    }

    @Override
    public int hashCode() {
        return 31 * operation.hashCode() + place.hashCode();
    }
}
