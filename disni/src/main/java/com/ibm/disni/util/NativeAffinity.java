package com.ibm.disni.util;

import dev.verba.disni.Affinity;

/** Takes the place of DiSNI's class of this name, which loads libdisni. */
public class NativeAffinity extends Affinity {}
