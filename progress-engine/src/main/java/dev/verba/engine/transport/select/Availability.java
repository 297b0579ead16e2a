package dev.verba.engine.transport.select;

import java.util.List;

/**
 * Whether this process could use a transport.
 *
 * @param allowed whether the {@code btl} parameter allows it
 * @param usable whether it would work here, allowed or not
 * @param details what it would use, such as devices and ports, or else the reason why it is not usable
 */
public record Availability(String name, boolean allowed, boolean usable, List<String> details) {}
