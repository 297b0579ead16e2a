package dev.verba.transport.rdma.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.verba.datatype.memory.NativeMemory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class NativeDevice implements Device {
    private final SharedLibrary library;
    private final StructView context;
    private final boolean infinibandTransport;
    private final Path sysfs;
    private final EventDescriptor events;

    NativeDevice(SharedLibrary library, StructView device) throws VerbsException {
        this.library = library;
        infinibandTransport = device.getInt("transport_type") == Ibv.IBV_TRANSPORT_IB;
        sysfs = Path.of(NativeMemory.ALL.getString(device.addressOf("ibdev_path")));
        context = new StructView(Structs.CONTEXT, library.create("ibv_open_device", device.address()));
        events = new EventDescriptor(library, context.getInt("async_fd"));
    }

    @Override
    public Attributes attributes() throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            StructView attr = StructView.allocate(Structs.DEVICE_ATTR, arena);
            library.check("ibv_query_device", context.address(), attr.address());
            return new Attributes(
                    infinibandTransport,
                    attr.getInt("phys_port_cnt"),
                    attr.getInt("max_qp_wr"),
                    attr.getInt("max_cqe"),
                    attr.getInt("max_srq") == 0 ? 0 : attr.getInt("max_srq_wr"),
                    attr.getInt("max_qp_rd_atom"),
                    attr.getInt("max_qp_init_rd_atom"));
        }
    }

    @Override
    public int maxQueuePairs() throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            StructView attr = StructView.allocate(Structs.DEVICE_ATTR, arena);
            library.check("ibv_query_device", context.address(), attr.address());
            return attr.getInt("max_qp");
        }
    }

    @Override
    public Port port(int port) throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            StructView attr = StructView.allocate(Structs.PORT_ATTR, arena);
            library.check("ibv_query_port", context.address(), port, attr.address());
            return new Port(
                    attr.getInt("state"),
                    attr.getInt("link_layer") == Ibv.IBV_LINK_LAYER_ETHERNET,
                    attr.getInt("lid"),
                    (attr.getInt("flags") & Ibv.IBV_QPF_GRH_REQUIRED) != 0,
                    256 << (attr.getInt("active_mtu") - Ibv.IBV_MTU_256),
                    attr.get("max_msg_sz"),
                    attr.getInt("gid_tbl_len"),
                    attr.getInt("pkey_tbl_len"));
        }
    }

    @Override
    public @Nullable Gid gid(int port, int index) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment gid = arena.allocate(16, Long.BYTES);
            int status = library.call("ibv_query_gid", context.address(), port, index, gid.address());
            ByteBuffer halves = ByteBuffer.wrap(gid.toArray(JAVA_BYTE));
            long subnetPrefix = halves.getLong();
            long interfaceId = halves.getLong();
            return status != 0 || interfaceId == 0 ? null : new Gid(subnetPrefix, interfaceId, isRoceV2(port, index));
        }
    }

    /** Only recent versions of the library have a call for this, but the kernel has long shown it. */
    private boolean isRoceV2(int port, int index) {
        try {
            return Files.readString(sysfs.resolve("ports/" + port + "/gid_attrs/types/" + index))
                    .startsWith("RoCE v2");
        } catch (IOException e) {
            return false; // A port with a single type of address need not name it.
        }
    }

    @Override
    public PortSite site(int port) {
        return siteReader().read(port);
    }

    @Override
    public long rnrNaks(int port) {
        return siteReader().counter(port, "rcvd_rnr_err");
    }

    private SiteReader siteReader() {
        return new SiteReader(Path.of("/"), String.valueOf(sysfs.getFileName()));
    }

    @Override
    public int prefixBits(Gid gid) {
        try {
            NetworkInterface owner = NetworkInterface.getByInetAddress(gid.address());
            for (InterfaceAddress each : owner == null ? List.<InterfaceAddress>of() : owner.getInterfaceAddresses()) {
                if (each.getAddress().equals(gid.address())) {
                    return each.getNetworkPrefixLength();
                }
            }
        } catch (SocketException _) {
            // The usual length will do, since it only orders the paths that are tried.
        }
        return Device.super.prefixBits(gid);
    }

    @Override
    public int pkey(int port, int index) throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment key = arena.allocate(JAVA_SHORT);
            library.check("ibv_query_pkey", context.address(), port, index, key.address());
            return Short.toUnsignedInt(ByteBuffer.wrap(key.toArray(JAVA_BYTE)).getShort());
        }
    }

    @Override
    public ProtectionDomain allocateDomain() throws VerbsException {
        return new NativeDomain(library, context);
    }

    @Override
    public CompletionQueue createCompletionQueue(int entries) throws VerbsException {
        return new NativeCompletionQueue(library, context, entries);
    }

    @Override
    public @Nullable Event pollEvent() {
        if (!events.await(0)) {
            return null;
        }
        try (Arena arena = Arena.ofConfined()) {
            StructView event = StructView.allocate(Structs.ASYNC_EVENT, arena);
            if (library.call("ibv_get_async_event", context.address(), event.address()) != 0) {
                return null;
            }
            int type = event.getInt("event_type");
            // Until the event is acknowledged, no thread can destroy the queue pair that it points to.
            int subject = switch (type) {
                case Ibv.IBV_EVENT_QP_FATAL,
                        Ibv.IBV_EVENT_QP_REQ_ERR,
                        Ibv.IBV_EVENT_QP_ACCESS_ERR,
                        Ibv.IBV_EVENT_QP_LAST_WQE_REACHED ->
                    new StructView(Structs.QP, event.get("element")).getInt("qp_num");
                case Ibv.IBV_EVENT_PORT_ACTIVE, Ibv.IBV_EVENT_PORT_ERR, Ibv.IBV_EVENT_LID_CHANGE ->
                    NativeMemory.getInt(event.addressOf("element"));
                default -> 0;
            };
            library.call("ibv_ack_async_event", event.address());
            return new Event(type, subject, library.text("ibv_event_type_str", type));
        }
    }

    @Override
    public void close() {
        library.call("ibv_close_device", context.address());
    }
}
