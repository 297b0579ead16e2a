package dev.verba.transport.tcp;

import io.netty.util.concurrent.FastThreadLocal;

/**
 * What our copy of Netty keeps in each thread that has used its pipeline. In a host's thread that would hold the library's
 * class loader for good, and only that thread can remove it, so a guest does at once. The usual frame makes none.
 */
record NettyLocals(boolean inHostsThreads) {
    void forget() {
        if (inHostsThreads) {
            FastThreadLocal.removeAll();
        }
    }
}
