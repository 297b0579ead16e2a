package dev.verba.tools.trace;

import java.util.ArrayList;
import java.util.List;
import mpi.tool.Call;
import org.jspecify.annotations.Nullable;

/** One call on the timeline, or a run of polls that found nothing. */
final class Slice {
    final Call call;
    final String operation;
    final long lane;

    /** What was known before the call, as members of a JSON object. */
    final String arguments;

    /** The ends of arrows that wait for the call to end. */
    final List<Json> arrowEnds = new ArrayList<>();

    /** The call from whose callback this one was made. */
    @Nullable
    Slice outer;

    long beginNanos = System.nanoTime();
    long endNanos;
    long calls = 1;

    Slice(Call call, long lane, String arguments) {
        this.call = call;
        this.operation = call.operation();
        this.lane = lane;
        this.arguments = arguments;
    }

    /** {@return the members, with the place in the program if that can still be found} */
    Json addSiteTo(Json members) {
        StackTraceElement site = call.callSite();
        return site == null ? members : members.add("site", site.toString());
    }
}
