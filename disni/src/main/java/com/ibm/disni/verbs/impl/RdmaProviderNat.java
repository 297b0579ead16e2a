package com.ibm.disni.verbs.impl;

import dev.verba.disni.Provider;

/** Takes the place of DiSNI's class of this name, which loads libdisni. */
public class RdmaProviderNat extends Provider {}
