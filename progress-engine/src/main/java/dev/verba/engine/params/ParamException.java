package dev.verba.engine.params;

/** A parameter's value, or a parameter file, is not acceptable. The message is complete and meant for the user. */
public final class ParamException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ParamException(String message) {
        super(message);
    }
}
