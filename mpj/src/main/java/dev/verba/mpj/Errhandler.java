package dev.verba.mpj;

/** An error handler. It can be set and got, but errors are always thrown. */
public class Errhandler {
    Errhandler() {}
}
