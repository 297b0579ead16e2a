package dev.verba.engine.diagnostics;

import java.util.List;

/** What a rank can tell its program as it happens. A peer is a rank of the world or, from the world's size on, of another job. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
public enum EventKind {
    COLLECTIVE_ALGORITHM("A collective was given its algorithm.", "operation", "algorithm", "ranks"),
    LINK_OPENED("The link to a peer was first used.", "peer", "transport"),
    NOTICE("The library printed a notice.", "text"),
    RENDEZVOUS_SEND(
            "A receive has accepted a long or synchronous send.",
            "peer",
            "transport",
            "pipelined_bytes",
            "direct_bytes"),
    UNEXPECTED_MESSAGE("A message came before its receive.", "peer", "tag", "bytes");

    public final String help;
    public final List<String> fields;

    EventKind(String help, String... fields) {
        this.help = help;
        this.fields = List.of(fields);
    }
}
