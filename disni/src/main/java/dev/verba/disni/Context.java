package dev.verba.disni;

import com.ibm.disni.verbs.IbvContext;
import dev.verba.transport.rdma.verbs.ConnectionManager;
import dev.verba.transport.rdma.verbs.ManagedDevice;
import java.io.IOException;

/** One id's view of a device, which itself stays open. DiSNI tells devices apart by their command descriptor. */
final class Context extends IbvContext {
    final ConnectionManager manager;
    private final ManagedDevice device;

    Context(ConnectionManager manager, ManagedDevice device) throws IOException {
        super(device.commandDescriptor(), device.completionVectors());
        this.manager = manager;
        this.device = device;
    }

    ManagedDevice device() throws IOException {
        if (!isOpen) {
            throw new IOException("The device context is closed.");
        }
        return device;
    }

    /** The libraries leave this to their caller. */
    void checkIs(ManagedDevice expected, String kind) throws IOException {
        if (cmd_fd != expected.commandDescriptor()) {
            throw new IOException(
                    "The " + kind + " belongs to the device " + device.name() + ", not to " + expected.name() + ".");
        }
    }
}
