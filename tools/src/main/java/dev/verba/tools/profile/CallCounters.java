package dev.verba.tools.profile;

import dev.verba.tools.Calls;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import mpi.Request;
import mpi.tool.Call;
import mpi.tool.Communication;
import mpi.tool.Completion;
import mpi.tool.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * Running totals, for one thread at a time. All are exact but the times of call sites: finding a site costs more than
 * many a call. So past an operation's first calls, a short one is looked at with a chance in proportion to its length,
 * and then stands for all that were not.
 */
final class CallCounters {
    private static final int EXACT_CALLS = 100;

    /** The mean time in short calls between two looks at the stack, each of which takes a few microseconds. */
    private static final long SAMPLE_NANOS = 2_000_000;

    private final Map<String, Totals> operations = new HashMap<>();
    private final Map<ProfiledSite, Long> siteNanos = new HashMap<>();
    private final long[] messageSizes = new long[RankProfile.SIZE_CLASSES];
    private final long[] collectiveSizes = new long[RankProfile.SIZE_CLASSES];
    private final SplittableRandom random = new SplittableRandom();
    private long nanosToSample = nextGap();

    /** For each peer, messages and then bytes. */
    private long[] toPeer = new long[0];

    void add(Call call, boolean isNew, long nanos, boolean succeeded, @Nullable Object result) {
        Totals totals = totalsOf(nameOf(call));
        totals.calls += isNew ? 1 : 0;
        // A callback's time is already in the call that ran it.
        if (!call.isFromCallback()) {
            totals.nanos += nanos;
            if (nanos >= SAMPLE_NANOS || totals.calls <= EXACT_CALLS) {
                charge(call, nanos);
            } else if ((nanosToSample -= nanos) <= 0) {
                sample(call);
            }
        }
        if (succeeded) {
            addData(call, totals, result);
        }
    }

    /** {@return what the program called} */
    private static String nameOf(Call call) {
        Call.Enclosing enclosing = call.enclosing();
        return enclosing == null ? call.operation() : enclosing.method();
    }

    private Totals totalsOf(String operation) {
        Totals totals = operations.get(operation);
        return totals != null ? totals : operations.computeIfAbsent(operation, _ -> new Totals());
    }

    private void sample(Call call) {
        long weight = 0;
        for (; nanosToSample <= 0; nanosToSample += nextGap()) {
            weight += SAMPLE_NANOS;
        }
        charge(call, weight);
    }

    /** Gaps of one length could fall into step with a loop. */
    private long nextGap() {
        return random.nextLong(SAMPLE_NANOS / 2, SAMPLE_NANOS * 3 / 2);
    }

    private void charge(Call call, long nanos) {
        siteNanos.merge(ProfiledSite.of(nameOf(call), call.callSite()), nanos, Long::sum);
    }

    private void addData(Call call, Totals totals, @Nullable Object result) {
        Communication what = call.communication();
        if (what == null) {
            if (call.operation().startsWith("MPI_Start")) {
                for (Request request : call.requests()) {
                    begin(call.originOf(request), nameOf(call), totals);
                }
            }
        } else if (what.form() == Communication.Form.BLOCKING) {
            addSent(what, totals);
            totals.receivedBytes += Calls.receivedBytes(what, result);
        } else if (what.form() == Communication.Form.NON_BLOCKING) {
            begin(call, nameOf(call), totals);
        }
    }

    /** What a request receives is known at its end, and goes to the operation that started it. */
    private void begin(@Nullable Call origin, String starter, Totals totals) {
        Communication what = origin == null ? null : origin.communication();
        if (origin != null && what != null) {
            origin.attach(starter);
            addSent(what, totals);
        }
    }

    void add(Completion completion) {
        Call origin = completion.origin();
        Communication what = origin.communication();
        if (what != null && origin.attachment() instanceof String starter) {
            origin.attach(null);
            if (completion.outcome() == Completion.Outcome.DONE) {
                totalsOf(starter).receivedBytes += Calls.receivedBytes(what, completion.status());
            }
        }
    }

    private void addSent(Communication what, Totals totals) {
        Transfer sent = what.sent();
        if (sent == null) {
            return;
        }
        long bytes = sent.bytes();
        int peer = sent.worldPeer();
        totals.sentBytes += bytes;
        if (what.kind() == Communication.Kind.COLLECTIVE) {
            collectiveSizes[RankProfile.sizeClassOf(bytes)]++;
        } else if (sent.peer() >= 0) {
            messageSizes[RankProfile.sizeClassOf(bytes)]++;
        }
        if (peer >= 0) {
            if (2 * peer >= toPeer.length) {
                toPeer = Arrays.copyOf(toPeer, Math.max(2 * peer + 2, 2 * toPeer.length));
            }
            toPeer[2 * peer]++;
            toPeer[2 * peer + 1] += bytes;
        }
    }

    void copyInto(RankProfile profile) {
        operations.forEach((name, totals) ->
                profile.operations.computeIfAbsent(name, _ -> new Totals()).add(totals));
        copySites(profile);
        for (int size = 0; size < RankProfile.SIZE_CLASSES; size++) {
            profile.messageSizes[size] += messageSizes[size];
            profile.collectiveSizes[size] += collectiveSizes[size];
        }
        for (int peer = 0; 2 * peer < toPeer.length; peer++) {
            if (toPeer[2 * peer] > 0) {
                profile.addSent(peer, toPeer[2 * peer], toPeer[2 * peer + 1]);
            }
        }
    }

    /** The samples give each site's share of its operation's exact time. */
    private void copySites(RankProfile profile) {
        Map<String, Long> charged = new HashMap<>();
        siteNanos.forEach((site, nanos) -> charged.merge(site.operation(), nanos, Long::sum));
        siteNanos.forEach((site, nanos) -> {
            double share = (double) nanos / Math.max(1, charged.getOrDefault(site.operation(), 0L));
            profile.siteNanos.merge(site, Math.round(share * totalsOf(site.operation()).nanos), Long::sum);
        });
    }
}
