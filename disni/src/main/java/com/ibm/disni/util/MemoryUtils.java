package com.ibm.disni.util;

import dev.verba.disni.Addresses;

/** Takes the place of DiSNI's class of this name, which uses the JDK's internals. */
public class MemoryUtils extends Addresses {}
