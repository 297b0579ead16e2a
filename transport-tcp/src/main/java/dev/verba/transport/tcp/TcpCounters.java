package dev.verba.transport.tcp;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;

/** What one rank's TCP links have done. */
final class TcpCounters {
    final Counter links;
    final Counter framesSent;
    final Counter frameBytesSent;
    final Counter framesReceived;
    final Counter writes;
    final Counter writtenBytes;

    TcpCounters(Diagnostics diagnostics) {
        links = diagnostics.counter("tcp_links");
        framesSent = diagnostics.counter("tcp_frames_sent");
        frameBytesSent = diagnostics.counter("tcp_frame_bytes_sent");
        framesReceived = diagnostics.counter("tcp_frames_received");
        writes = diagnostics.counter("tcp_writes");
        writtenBytes = diagnostics.counter("tcp_written_bytes");
    }
}
