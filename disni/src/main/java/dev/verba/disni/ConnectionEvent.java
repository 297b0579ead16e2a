package dev.verba.disni;

import com.ibm.disni.verbs.RdmaCmEvent;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaConnParam;
import dev.verba.transport.rdma.verbs.EventChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An event with its status and the peer's private data. */
final class ConnectionEvent extends RdmaCmEvent {
    ConnectionEvent(EventChannel.Event event, @Nullable RdmaCmId listener, RdmaCmId connection) throws IOException {
        super(event.type(), listener, connection);
        status = event.status();
        if (event.privateData().hasRemaining()) {
            conn = new WithPrivateData(event.privateData());
        }
    }

    /** DiSNI gives private data as an address, which stays valid for as long as this object is reachable. */
    private static final class WithPrivateData extends RdmaConnParam {
        private final ByteBuffer copy;

        WithPrivateData(ByteBuffer data) {
            copy = ByteBuffer.allocateDirect(data.remaining()).put(data.duplicate());
            private_data_addr = Addresses.getAddress(copy);
            private_data_len = (byte) copy.capacity();
        }
    }
}
