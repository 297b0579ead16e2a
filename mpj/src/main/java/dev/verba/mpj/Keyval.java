package dev.verba.mpj;

/** The key of an attribute, in FastMPJ. */
public class Keyval {
    final int key;

    Keyval(int key) {
        this.key = key;
    }
}
