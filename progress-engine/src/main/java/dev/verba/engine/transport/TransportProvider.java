package dev.verba.engine.transport;

import dev.verba.engine.params.Params;
import java.util.List;

/**
 * A kind of transport, found with {@link java.util.ServiceLoader}. Making a provider loads none of its transport's
 * classes. A provider with parameters is also listed as a {@link dev.verba.engine.params.ParamCatalog}.
 */
public interface TransportProvider {
    /** {@return the name that the {@code btl} parameter uses, in lower case} */
    String name();

    /** {@return other names that the {@code btl} parameter takes for it} */
    default List<String> aliases() {
        return List.of();
    }

    /** {@return its rank among the transports that could make a link} The highest is tried first. */
    int priority();

    /**
     * {@return whether {@link #open} gives a {@link HostTransport}, and not a {@link SocketTransport}} A rank tries the best
     * such transport that it allows, before all others.
     */
    default boolean isHostLocal() {
        return false;
    }

    /** {@return whether even an idle poll makes a system call} Beside other transports, it is then polled less often. */
    default boolean pollsBySystemCall() {
        return false;
    }

    /**
     * Finds out, cheaply and leaving nothing open, whether this process could use the transport.
     *
     * @return lines that describe what it would use, such as devices and ports
     */
    List<String> probe(Params params) throws TransportUnavailableException;

    /** {@return lines for a person about the host's hardware, usable or not, with remedies} It may take its time. */
    default List<String> diagnose(Params params) {
        return List.of();
    }

    /** {@return a {@link HostTransport} or a {@link SocketTransport}} Any thread may call it. */
    Transport open(TransportContext context) throws TransportUnavailableException;

    /** {@return the form of a {@link HostTransport} that makes links to other jobs, which come after start-up} */
    default SocketTransport openToOtherJobs(TransportContext context) throws TransportUnavailableException {
        throw TransportUnavailableException.absent(name() + " links only the ranks of one job");
    }
}
