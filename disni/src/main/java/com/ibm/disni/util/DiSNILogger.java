package com.ibm.disni.util;

import dev.verba.disni.Logging;

/** Takes the place of DiSNI's class of this name, which makes SLF4J warn if it has no binding. */
public class DiSNILogger extends Logging {}
