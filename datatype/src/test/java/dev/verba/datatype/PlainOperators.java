package dev.verba.datatype;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** The predefined operations, an element at a time, on longs and doubles. */
final class PlainOperators {
    private PlainOperators() {}

    /** One type for each kind of arithmetic that Java has. */
    static final List<Primitive> MODELLED = Stream.concat(
                    EnumSet.range(Primitive.BYTE, Primitive.DOUBLE_INT).stream(),
                    Stream.of(Primitive.INT8_T, Primitive.UINT32_T, Primitive.UINT64_T))
            .toList();

    static Class<?> carrier(Primitive primitive) {
        return switch (primitive) {
            case BYTE, BOOLEAN, PACKED, INT8_T -> byte.class;
            case CHAR -> char.class;
            case SHORT, SHORT_INT -> short.class;
            case INT, INT2, UINT32_T -> int.class;
            case LONG, LONG_INT, UINT64_T -> long.class;
            case FLOAT, FLOAT_COMPLEX, FLOAT_INT -> float.class;
            case DOUBLE, DOUBLE_COMPLEX, DOUBLE_INT -> double.class;
            default -> throw new AssertionError(primitive);
        };
    }

    private static boolean isReal(Primitive primitive) {
        return carrier(primitive) == float.class || carrier(primitive) == double.class;
    }

    private static boolean isComplex(Primitive primitive) {
        return primitive == Primitive.FLOAT_COMPLEX || primitive == Primitive.DOUBLE_COMPLEX;
    }

    static boolean isDefined(Operator operator, Primitive primitive) {
        boolean scalar = !primitive.isPair() && !isComplex(primitive) && primitive != Primitive.PACKED;
        return switch (operator) {
            case MAX, MIN -> scalar;
            case SUM, PROD -> scalar || isComplex(primitive);
            case LAND, LOR, LXOR, BAND, BOR, BXOR -> scalar && !isReal(primitive);
            case MINLOC, MAXLOC -> primitive.isPair();
            case REPLACE, NO_OP -> true;
        };
    }

    /** Packed elements, with many zeros and ties. */
    static byte[] operands(Primitive primitive, int count, Random random) {
        ByteBuffer out = ByteBuffer.allocate(count * primitive.size()).order(ByteOrder.nativeOrder());
        double[] special = {0.0, -0.0, 1, isComplex(primitive) ? -1 : Double.NaN};
        while (out.hasRemaining()) {
            boolean plain = random.nextBoolean();
            if (isReal(primitive)) {
                putReal(out, primitive, plain ? random.nextGaussian() : special[random.nextInt(special.length)]);
            } else {
                putInteger(out, primitive, plain ? random.nextLong() : random.nextInt(-1, 2));
            }
            if (primitive.isPair()) {
                out.putInt(random.nextInt());
            }
        }
        return out.array();
    }

    static byte[] apply(Operator operator, Primitive primitive, byte[] leftBytes, byte[] rightBytes) {
        if (operator == Operator.REPLACE || operator == Operator.NO_OP) {
            return operator == Operator.REPLACE ? leftBytes : rightBytes;
        }
        ByteBuffer left = wrap(leftBytes);
        ByteBuffer right = wrap(rightBytes);
        ByteBuffer out = ByteBuffer.allocate(leftBytes.length).order(ByteOrder.nativeOrder());
        while (out.hasRemaining()) {
            if (primitive.isPair()) {
                locate(operator == Operator.MAXLOC, primitive, left, right, out);
            } else if (isComplex(primitive) && operator == Operator.PROD) {
                multiply(primitive, left, right, out);
            } else if (isReal(primitive)) {
                putReal(out, primitive, real(operator, getReal(left, primitive), getReal(right, primitive)));
            } else if (primitive == Primitive.UINT64_T && (operator == Operator.MAX || operator == Operator.MIN)) {
                long sign = Long.MIN_VALUE;
                out.putLong(integer(operator, left.getLong() ^ sign, right.getLong() ^ sign) ^ sign);
            } else {
                putInteger(
                        out, primitive, integer(operator, getInteger(left, primitive), getInteger(right, primitive)));
            }
        }
        return out.array();
    }

    private static void locate(
            boolean greatest, Primitive primitive, ByteBuffer left, ByteBuffer right, ByteBuffer out) {
        Operator operator = greatest ? Operator.MAX : Operator.MIN;
        boolean leftWins;
        boolean rightWins;
        if (isReal(primitive)) {
            double a = getReal(left, primitive);
            double b = getReal(right, primitive);
            putReal(out, primitive, real(operator, a, b));
            leftWins = (greatest ? a > b : a < b) || (Double.isNaN(a) && !Double.isNaN(b));
            rightWins = (greatest ? b > a : b < a) || (Double.isNaN(b) && !Double.isNaN(a));
        } else {
            long a = getInteger(left, primitive);
            long b = getInteger(right, primitive);
            putInteger(out, primitive, integer(operator, a, b));
            leftWins = greatest ? a > b : a < b;
            rightWins = greatest ? b > a : b < a;
        }
        int leftIndex = left.getInt();
        int rightIndex = right.getInt();
        out.putInt(leftWins ? leftIndex : rightWins ? rightIndex : Math.min(leftIndex, rightIndex));
    }

    private static void multiply(Primitive primitive, ByteBuffer left, ByteBuffer right, ByteBuffer out) {
        double a = getReal(left, primitive);
        double b = getReal(left, primitive);
        double c = getReal(right, primitive);
        double d = getReal(right, primitive);
        if (primitive == Primitive.FLOAT_COMPLEX) {
            out.putFloat((float) (a * c) - (float) (b * d)).putFloat((float) (a * d) + (float) (b * c));
        } else {
            out.putDouble(a * c - b * d).putDouble(a * d + b * c);
        }
    }

    private static double real(Operator operator, double a, double b) {
        return switch (operator) {
            case MAX -> Math.max(a, b);
            case MIN -> Math.min(a, b);
            case SUM -> a + b;
            case PROD -> a * b;
            default -> throw new AssertionError(operator);
        };
    }

    private static long integer(Operator operator, long a, long b) {
        return switch (operator) {
            case MAX -> Math.max(a, b);
            case MIN -> Math.min(a, b);
            case SUM -> a + b;
            case PROD -> a * b;
            case LAND -> a == 0 || b == 0 ? 0 : 1;
            case LOR -> a == 0 && b == 0 ? 0 : 1;
            case LXOR -> (a == 0) == (b == 0) ? 0 : 1;
            case BAND -> a & b;
            case BOR -> a | b;
            case BXOR -> a ^ b;
            default -> throw new AssertionError(operator);
        };
    }

    private static double getReal(ByteBuffer in, Primitive primitive) {
        return carrier(primitive) == float.class ? in.getFloat() : in.getDouble();
    }

    private static void putReal(ByteBuffer out, Primitive primitive, double value) {
        if (carrier(primitive) == float.class) {
            out.putFloat((float) value);
        } else {
            out.putDouble(value);
        }
    }

    private static long getInteger(ByteBuffer in, Primitive primitive) {
        return switch (carrier(primitive).getName()) {
            case "byte" -> primitive == Primitive.INT8_T ? in.get() : Byte.toUnsignedLong(in.get());
            case "char" -> in.getChar();
            case "short" -> in.getShort();
            case "int" -> primitive == Primitive.UINT32_T ? Integer.toUnsignedLong(in.getInt()) : in.getInt();
            default -> in.getLong();
        };
    }

    private static void putInteger(ByteBuffer out, Primitive primitive, long value) {
        switch (carrier(primitive).getName()) {
            case "byte" -> out.put((byte) value);
            case "char", "short" -> out.putShort((short) value);
            case "int" -> out.putInt((int) value);
            default -> out.putLong(value);
        }
    }

    private static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}
