package dev.verba.engine.progress;

/** What a completed operation has received. */
public interface Receipt {
    /** {@return the rank that sent the message} */
    int source();

    int tag();

    long receivedBytes();

    /** {@return the 32 bits that the sender put beside the message} */
    default int note() {
        return 0;
    }
}
