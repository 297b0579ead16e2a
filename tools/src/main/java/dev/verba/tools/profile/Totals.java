package dev.verba.tools.profile;

/** The calls of one operation. */
final class Totals {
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
