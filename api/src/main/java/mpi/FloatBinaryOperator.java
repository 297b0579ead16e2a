package mpi;

/** What {@link Op#ofFloats} takes, since {@code java.util.function} has no operator on {@code float}s. */
@FunctionalInterface
public interface FloatBinaryOperator {
    /** {@return the combination of two operands} */
    float applyAsFloat(float left, float right);
}
