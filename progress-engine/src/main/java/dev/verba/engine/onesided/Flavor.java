package dev.verba.engine.onesided;

/** Where a window's memory comes from. */
public enum Flavor {
    CREATED,
    ALLOCATED,
    DYNAMIC,
    SHARED
}
