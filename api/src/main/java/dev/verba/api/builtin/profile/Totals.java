package dev.verba.api.builtin.profile;

import java.io.Serializable;

/** The calls of one operation. */
final class Totals implements Serializable {
    private static final long serialVersionUID = 1;

    long calls;
    long nanos;
    long sentBytes;
    long receivedBytes;

    void add(Totals more) {
        calls += more.calls;
        nanos += more.nanos;
        sentBytes += more.sentBytes;
        receivedBytes += more.receivedBytes;
    }
}
