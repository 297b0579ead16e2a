package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_CQ_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_DEVICE_FATAL;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_LID_CHANGE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_PORT_ACTIVE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_PORT_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_QP_ACCESS_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_QP_FATAL;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_QP_LAST_WQE_REACHED;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_QP_REQ_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_SRQ_ERR;

import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.transport.rdma.verbs.Device;

/** Acts on the device's asynchronous events, which tell of faults that may bring no completion. */
final class DeviceEvents {
    private static final int MOST_AT_ONCE = 64;

    private final Card card;
    private final Device device;
    private final PortName port;
    private final LinkTable links;
    private final Diagnostics diagnostics;

    DeviceEvents(Card card, Diagnostics diagnostics) {
        this.card = card;
        this.diagnostics = diagnostics;
        device = card.device();
        port = card.port().name();
        links = card.links();
    }

    void handleWaiting() {
        for (int i = 0; i < MOST_AT_ONCE; i++) {
            Device.Event event = device.pollEvent();
            if (event == null) {
                return;
            }
            handle(event);
        }
    }

    private void handle(Device.Event event) {
        String report = port + " reports \"" + event.description() + "\"";
        switch (event.type()) {
            case IBV_EVENT_DEVICE_FATAL, IBV_EVENT_CQ_ERR, IBV_EVENT_SRQ_ERR -> {
                card.broken = true;
                links.failAll(report + "; see the kernel's log");
            }
            case IBV_EVENT_QP_FATAL, IBV_EVENT_QP_REQ_ERR, IBV_EVENT_QP_ACCESS_ERR -> {
                Lane lane = links.find(event.subject());
                if (lane != null) {
                    lane.link().fail(false, report);
                    if (event.type() == IBV_EVENT_QP_ACCESS_ERR) {
                        lane.link().ruleOutResuming();
                    }
                }
            }
            case IBV_EVENT_QP_LAST_WQE_REACHED -> {
                Lane lane = links.find(event.subject());
                if (lane != null) {
                    lane.noteLastReceive();
                }
            }
            // A link outlives an outage shorter than its retries, and fails by itself after a longer one.
            case IBV_EVENT_PORT_ERR, IBV_EVENT_PORT_ACTIVE, IBV_EVENT_LID_CHANGE -> {
                if (event.subject() == port.number()) {
                    card.down = event.type() == IBV_EVENT_PORT_ERR;
                    diagnostics.notice(report);
                }
            }
            default -> {}
        }
    }
}
