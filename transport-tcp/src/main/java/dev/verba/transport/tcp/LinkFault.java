package dev.verba.transport.tcp;

/** A link cannot go on safely, although its socket works. */
final class LinkFault extends Exception {
    private static final long serialVersionUID = 1;

    LinkFault(String reason) {
        super(reason);
    }
}
