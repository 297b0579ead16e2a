package dev.verba.engine.transport;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.Params;

/** What a transport is given by its rank. */
public record TransportContext(Bootstrap bootstrap, Params params, Diagnostics diagnostics) {}
