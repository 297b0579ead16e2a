package dev.verba.tools.jfr;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import org.jspecify.annotations.Nullable;

/** One MPI call. Flight Recorder shows a number that is {@link Integer#MIN_VALUE} as absent. */
@Name("verba.MpiCall")
@Label("MPI Call")
@Category("MPI")
final class CallEvent extends Event {
    @Label("Operation")
    String operation = "";

    @Label("Rank")
    int rank;

    @Label("Peer")
    @Description("The destination, source, target or root, as a rank of the job")
    int peer = Integer.MIN_VALUE;

    @Label("Tag")
    int tag = Integer.MIN_VALUE;

    @Label("Sent")
    @DataAmount
    long sentBytes;

    @Label("Received")
    @Description("By this call, or by the requests that it completed")
    @DataAmount
    long receivedBytes;

    @Label("Error")
    @Nullable
    String error;
}
