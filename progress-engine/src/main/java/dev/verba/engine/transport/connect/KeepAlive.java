package dev.verba.engine.transport.connect;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import jdk.net.ExtendedSocketOptions;

/**
 * Has the kernel break an idle socket whose other host has been silent for so many seconds. That host's kernel answers
 * the probes, so a rank that computes, collects garbage or sits in a debugger is not taken for lost.
 */
public record KeepAlive(int seconds) {
    public static final Param<Integer> TIMEOUT = Param.integer(
            "btl_tcp_host_timeout",
            60,
            0,
            86_400,
            "Seconds after which a linked host that answers nothing is taken for lost, which ends the job. Raise it to"
                    + " ride out longer network outages. 0 watches no host.");

    private static final int INTERVALS = 6;

    KeepAlive(Params params) {
        this(params.get(TIMEOUT));
    }

    boolean isOn() {
        return seconds > 0;
    }

    void apply(SocketChannel socket) throws IOException {
        if (isOn()) {
            int interval = Math.ceilDiv(seconds, INTERVALS);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, interval);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, interval);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, Math.max(1, Math.ceilDiv(seconds, interval) - 1));
            socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        }
    }
}
