package dev.verba.tools.profile;

import java.util.HashMap;
import java.util.Map;

/** What one rank has measured. */
final class RankProfile {
    /** Class 0 is for empty messages, and class k for those of 2^(k-1) bytes up to twice that. */
    static final int SIZE_CLASSES = Long.SIZE + 1;

    /** Traffic to one peer. The transport is empty where none is known. */
    record Link(String transport, long messages, long bytes) {
        Link plus(Link more) {
            String both = transport.equals(more.transport) ? transport : "mixed";
            return new Link(both, messages + more.messages, bytes + more.bytes);
        }
    }

    final String host;
    final long elapsedNanos;
    final Map<String, Totals> operations = new HashMap<>();
    final Map<ProfiledSite, Long> siteNanos = new HashMap<>();
    final long[] messageSizes = new long[SIZE_CLASSES];
    final long[] collectiveSizes = new long[SIZE_CLASSES];

    /** By peer, all that the links carried. */
    final Map<Integer, Link> carried;

    /** By peer, what the program addressed to it. */
    final Map<Integer, Link> sent = new HashMap<>();

    RankProfile(String host, long elapsedNanos, Map<Integer, Link> carried) {
        this.host = host;
        this.elapsedNanos = elapsedNanos;
        this.carried = new HashMap<>(carried);
    }

    static int sizeClassOf(long bytes) {
        return Long.SIZE - Long.numberOfLeadingZeros(bytes);
    }

    void addSent(int peer, long messages, long bytes) {
        Link link = carried.get(peer);
        sent.merge(peer, new Link(link == null ? "" : link.transport, messages, bytes), Link::plus);
    }
}
