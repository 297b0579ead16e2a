package dev.verba.engine.params;

import java.util.Map;

/** The parameter values of one rank. Immutable. */
public final class Params {
    private final Map<String, String> values;

    private Params(Map<String, String> values) {
        this.values = Map.copyOf(values);
    }

    /** {@return exactly these values, and defaults for the rest} */
    public static Params of(Map<String, String> values) {
        return new Params(values);
    }

    /**
     * {@return the parameter's value}
     *
     * @throws ParamException if it was given a value that it does not allow
     */
    public <T> T get(Param<T> param) {
        String text = values.getOrDefault(param.name(), param.defaultText());
        try {
            return param.parser().apply(text);
        } catch (IllegalArgumentException e) {
            throw new ParamException(param.name() + " cannot be \"" + text + "\". Allowed: " + param.allowed() + ".");
        }
    }
}
