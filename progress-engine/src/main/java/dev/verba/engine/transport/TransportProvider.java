package dev.verba.engine.transport;

import dev.verba.engine.params.Params;
import java.util.List;

/**
 * A kind of transport, found with {@link java.util.ServiceLoader}. Making a provider loads none of its transport's
 * classes. A provider with parameters is also listed as a {@link dev.verba.engine.params.ParamCatalog}.
 */
public interface TransportProvider {
    /** {@return the name that the {@code btl} parameter uses} */
    String name();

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
